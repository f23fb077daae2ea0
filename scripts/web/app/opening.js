// The dialog that opens a record, an SGF file, a list of moves or a FEN.

import { look, readGame } from './client.js'
import { answers, dialog, field, make, menu, notify } from './dom.js'
import { isBadInput, lacksTurn, reasonOf } from './failures.js'
import { sizeOf } from './fen.js'
import { sentence, sizeName } from './words.js'

/** A command is one line of at most 1 MiB, in which each byte takes two. */
const MOST_BYTES = 500_000

/** Resolves to the game as a record, unless the player gives up. */
export async function openGame() {
  const file = make('input', { type: 'file' })
  const text = make('textarea', { rows: '4', spellcheck: 'false', placeholder: '1. d4 e4 2. b4-d4' })
  const size = make('input', { placeholder: '8x8', pattern: ' *\\d+ *([xX×] *\\d+ *)?', title: 'Such as 8 or 9x7' })
  const number = make('input', { type: 'number', min: '1', max: '1000000', value: '1', required: '' })
  const fault = make('p', { class: 'fault', role: 'alert' })
  let side = 'dark'
  const turn = menu('Whose turn is it?', Object.entries({ dark: 'Dark', light: 'Light' }), 'dark', (chosen) => {
    side = chosen
  })
  const fields = [
    field('A record or an SGF file', file),
    field('Or its text, a list of moves or a FEN', text),
    make('div', { class: 'pair' }, field('Size, if it names none', size), field('Which game', number)),
  ]
  // The answer was for one text, and the next is asked about afresh.
  const forgetTurn = () => {
    turn.hidden = true
  }
  forgetTurn()
  file.addEventListener('input', forgetTurn)
  text.addEventListener('input', () => {
    file.value = ''
    forgetTurn()
  })
  while ((await dialog('Open a game', ...fields, fault, turn, answers('Open'))) === 'yes') {
    const source = file.files?.[0] ?? new Blob([text.value])
    const given = { size: size.value.replaceAll(' ', '').replace('×', 'x'), turn: turn.hidden ? '' : side }
    const read = async (/** @type {{number?: number, size?: string}} */ changes = {}) =>
      readGame(new Uint8Array(await source.arrayBuffer()), { number: number.valueAsNumber, ...given, ...changes })
    try {
      if (source.size > MOST_BYTES) throw new Error(`it is larger than ${MOST_BYTES / 1000} kB`)
      const { record, warning } = await read()
      // A text that names its board reads the same whatever size is given.
      const isGuess = !given.size && (await read({ size: '1' }).catch(() => undefined))?.record !== record
      const board = sizeName(sizeOf((await look({ record })).fen))
      const guess = isGuess && `It is read on ${board}. If that is the wrong board, open it again with a size.`
      notify([warning && sentence(warning), guess].filter(Boolean).join(' '))
      return record
    } catch (error) {
      fault.textContent = lacksTurn(error) ? 'The position does not say whose turn it is.' : reasonOf(error)
      const next = number.valueAsNumber + 1
      if (lacksTurn(error)) turn.hidden = false
      else if (isBadInput(error) && (await read({ number: next }).catch(() => undefined))) {
        fault.append(` Game ${next} is sound: press Open for that one.`)
        number.valueAsNumber = next
      }
    }
  }
  return undefined
}
