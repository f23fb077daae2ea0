// The dialog that opens a record, an SGF file, a list of moves or a FEN.

import { RefusedError } from '../konane.js'
import { readGame } from './client.js'
import { answers, capital, dialog, make, notify } from './dom.js'

/** A command is one line of at most 1 MiB, and escapes make a text longer. */
const MOST_BYTES = 500_000

/**
 * The browser drops a byte-order mark, and reads UTF-16 after one.
 * @param {File} file
 * @returns {Promise<string>}
 */
function textOf(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result))
    reader.onerror = () => reject(new RefusedError(`cannot read ${file.name}`))
    if (file.size > MOST_BYTES) reject(new RefusedError(`${file.name} is larger than ${MOST_BYTES / 1000} kB`))
    else reader.readAsText(file)
  })
}

/** Resolves to the game as a record, unless the player gives up. */
export async function openGame() {
  const file = make('input', { type: 'file' })
  const text = make('textarea', { rows: '4', spellcheck: 'false', placeholder: '[Size "8x8"] 1. d4 e4 2. b4-d4' })
  const number = make('input', { type: 'number', min: '1', max: '1000000', value: '1', required: '' })
  const fault = make('p', { class: 'fault', role: 'alert' })
  const field = (/** @type {string} */ label, /** @type {HTMLElement} */ input) =>
    make('label', { class: 'field' }, make('span', {}, label), input)
  const fields = [
    field('A record or an SGF file', file),
    field('Or its text, a list of moves or a FEN', text),
    field('Which game of several', number),
  ]
  text.addEventListener('input', () => {
    file.value = ''
  })
  while ((await dialog('Open a game', ...fields, fault, answers('Open'))) === 'yes') {
    try {
      const chosen = file.files?.[0]
      const { record, warning } = await readGame(chosen ? await textOf(chosen) : text.value, number.valueAsNumber)
      if (warning) notify(capital(warning))
      return record
    } catch (error) {
      if (!(error instanceof RefusedError)) throw error
      fault.textContent = `${capital(error.message)}.`
    }
  }
  return undefined
}
