// Setting up a position. A stone's colour follows from its square, so a tap only adds or lifts one.

import { ranksOf } from '../../board.js'
import { look } from '../client.js'
import { button, fill, menu } from '../dom.js'
import { sizeField } from '../setup.js'
import { address, Stage } from '../stage.js'
import { letterOn, withLetters } from '../touch-board.js'

export class EditorView extends Stage {
  #fen = ''
  /** The full board, which says what stone each square takes. */
  #full = ''

  /** @param {URLSearchParams} parameters */
  constructor(parameters) {
    super()
    this.entitle('Set up a position')
    this.board.onOtherTap = (square) => {
      const letter = letterOn(this.#fen, square) === '.' ? letterOn(this.#full, square) : '.'
      this.#show(withLetters(this.#fen, { [square]: letter }))
    }
    this.attempt(() => this.#load(parameters.get('game') ?? '[Size "6x6"] *'))
  }

  /** @param {string} record */
  async #load(record) {
    const { fen } = await look({ record })
    const ranks = ranksOf(fen)
    const size = `${ranks[0]?.length}x${ranks.length}`
    await this.#fillBoard(size, fen)
    this.#show(fen)
    this.say('Tap a square to lift its stone, or to put one back.')
    this.offer(
      button('Analyse', () => location.assign(address('analysis', { game: this.#fen })), { class: 'primary' }),
      button('Fill', () => this.#show(this.#withTurn(this.#full))),
      button('Clear', () => this.#show(this.#withTurn(this.#full.replace(/[xo]/g, '.')))),
    )
    const resize = async (/** @type {string} */ size) => {
      await this.#fillBoard(size)
      this.#show(this.#withTurn(this.#full))
    }
    const turns = Object.entries({ x: 'Dark', o: 'Light' })
    fill(
      this.more,
      menu('To move', turns, fen.slice(-1), (turn) => this.#show(this.#withTurn(this.#fen, turn))),
      sizeField(size, (size) => this.attempt(() => resize(size))),
    )
  }

  /**
   * @param {string} size
   * @param {string} [fen] A position whose stones must fit. It may have the other colouring.
   */
  async #fillBoard(size, fen = '') {
    const usual = (await look({ record: `[Size "${size}"] *` })).fen
    const fits = [...fen.slice(0, -2)].every((letter, index) => letter === '.' || letter === usual[index])
    this.#full = fits ? usual : usual.replace(/[xo]/g, (letter) => (letter === 'x' ? 'o' : 'x'))
  }

  /** @param {string} fen */
  #withTurn(fen, turn = this.#fen.slice(-1)) {
    return fen.slice(0, -1) + turn
  }

  /** @param {string} fen */
  #show(fen) {
    this.checkOpen()
    this.#fen = fen
    this.board.show(fen)
    history.replaceState(null, '', address('editor', { game: fen }))
  }
}
