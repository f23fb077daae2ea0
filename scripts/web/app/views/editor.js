// Setting up a position. A stone's colour follows from its square, so a tap only adds or lifts one.

import { ranksOf, squareAt } from '../../board.js'
import { go } from '../addresses.js'
import { look } from '../client.js'
import { button, enabledIf, fill, menu } from '../dom.js'
import { letterOn, sizeOf, withLetters } from '../fen.js'
import { sizeField } from '../setup.js'
import { Stage } from '../stage.js'

/** @typedef {{fen: string, full: string}} Draft `full` is the full board, which says what stone each square takes. */

export class EditorView extends Stage {
  /** @type {Draft} */
  #draft = { fen: '', full: '' }
  /** @type {Draft[]} What Undo goes back to. */
  #earlier = []
  /** @type {Draft | undefined} The draft before the size changed, as typing 12 passes through a size of 1. */
  #unsized

  /** @param {URLSearchParams} parameters */
  constructor(parameters) {
    super('editor')
    this.entitle('Set up a position')
    this.board.onMiss = (square) => {
      const { fen, full } = this.#draft
      this.#change(withLetters(fen, { [square]: letterOn(fen, square) === '.' ? letterOn(full, square) : '.' }))
    }
    this.attempt(async () => {
      const { fen } = await look({ record: parameters.get('game') ?? '[Size "6x6"] *' })
      this.#show(await fitted({ fen, full: fen }, sizeOf(fen)))
      this.#showFields()
    })
  }

  /** @param {string} board A FEN whose side to move gives way to `turn`. */
  #change(board, turn = this.#draft.fen.slice(-1)) {
    this.#earlier.push(this.#draft)
    this.#unsized = undefined
    this.#show({ ...this.#draft, fen: board.slice(0, -1) + turn })
  }

  /** @param {string} size */
  async #resize(size) {
    if (!this.#unsized) this.#earlier.push(this.#draft)
    this.#unsized ??= this.#draft
    this.#show(await fitted(this.#unsized, size))
  }

  #undo() {
    this.#unsized = undefined
    this.#show(this.#earlier.pop() ?? this.#draft)
    this.#showFields()
  }

  /** @param {Draft} draft */
  #show(draft) {
    const { fen, full } = draft
    this.remember({ game: fen })
    this.#draft = draft
    this.board.show(fen)
    this.say('Tap a square to lift its stone, or to put one back.')
    this.offer(
      button('Analyse', () => go('analysis', { game: fen }), { class: 'primary' }),
      button('Fill', () => this.#change(full)),
      button('Clear', () => this.#change(full.replace(/[xo]/g, '.'))),
      button('Undo', () => this.#undo(), enabledIf(this.#earlier.length > 0)),
    )
  }

  #showFields() {
    const [{ fen }, turns] = [this.#draft, Object.entries({ x: 'Dark', o: 'Light' })]
    fill(
      this.more,
      menu('To move', turns, fen.slice(-1), (turn) => this.#change(this.#draft.fen, turn)),
      sizeField(sizeOf(fen), (size) => this.attempt(() => this.#resize(size))),
    )
  }
}

/**
 * A draft on a board of this size. Its stones stay where they fit, and new squares are empty unless it was full.
 * @param {Draft} draft
 * @param {string} size
 * @returns {Promise<Draft>}
 */
async function fitted({ fen, full: old }, size) {
  const usual = (await look({ record: `[Size "${size}"] *` })).fen
  const squares = ranksOf(usual).flatMap((row, rank) => row.map((_, file) => squareAt(file, rank)))
  // The position may have the other colouring.
  const fits = squares.every((square) => ['.', letterOn(usual, square)].includes(letterOn(old, square)))
  const full = fits ? usual : usual.replace(/[xo]/g, (letter) => (letter === 'x' ? 'o' : 'x'))
  const kept = fen.includes('.') ? squares.map((square) => [square, letterOn(fen, square)]) : []
  return { fen: withLetters(full, Object.fromEntries(kept)).slice(0, -1) + fen.slice(-1), full }
}
