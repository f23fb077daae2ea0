// The shared board, with a button on each square for touch, keyboard and screen readers, and with moves shown hop by
// hop. All that it knows of the rules is the lists of legal moves and of captures that it is given.

import { Board, PITCH, placeOf, RIM, ranksOf, squareAt } from '../board.js'
import { make } from './dom.js'

/** @import { Marks } from '../board.js' */

const HOP_MS = 230
/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }
/** @type {Record<string, string>} */
const STONES = { x: 'dark stone', o: 'light stone', '.': 'empty' }
const ROLES = { movable: 'can jump', selected: 'selected', landing: 'jump here', removable: 'can be removed' }

/** @param {string} move */
export function stopsOf(move) {
  return move.split('-')
}

/**
 * The marks of the move that led to a state.
 * @param {import('./types.js').State} state
 */
export function lastMove({ moves, ply, last_captures }) {
  const move = moves[ply - 1]
  return { path: move ? stopsOf(move) : [], captures: last_captures }
}

/**
 * @param {string} fen
 * @param {string} square
 */
export function letterOn(fen, square) {
  const { file, rank } = placeOf(square)
  return ranksOf(fen).reverse()[rank]?.[file] ?? '.'
}

/**
 * @param {string} fen
 * @param {Record<string, string>} letters By square.
 */
export function withLetters(fen, letters) {
  const ranks = ranksOf(fen).reverse()
  const changed = ranks.map((row, rank) => row.map((letter, file) => letters[squareAt(file, rank)] ?? letter).join(''))
  return `${changed.reverse().join('/')} ${fen.split(' ')[1]}`
}

export class TouchBoard {
  board = new Board()
  #grid = make('div', { class: 'squares', role: 'grid', 'aria-label': 'Board' })
  /** @type {Map<string, HTMLElement>} */
  #buttons = new Map()
  #size = ''
  #fen = ''
  /** @type {string[]} */
  #legal = []
  #selected = ''
  /** Counts what was shown, so that a move that is still hopping gives way to anything later. */
  #frame = 0
  #spoken = make('p', { class: 'unseen', role: 'status' })
  element = make('div', { class: 'touch-board' }, this.board.element, this.#grid, this.#spoken)
  /** @type {(move: string) => void} */
  onMove = () => {}
  /** @type {(square: string) => void} A tap that neither picks a stone nor plays a move. */
  onOtherTap = () => {}

  constructor() {
    this.board.element.setAttribute('aria-hidden', 'true')
    this.#grid.addEventListener('keydown', (event) => this.#press(event))
  }

  /**
   * @param {string} fen
   * @param {Marks} [marks]
   * @param {string[]} [legal] The moves that the player may make.
   */
  show(fen, marks = {}, legal = []) {
    this.#frame++
    if (fen !== this.#fen || !legal.length || marks.arrows) this.#selected = ''
    this.#fen = fen
    this.#legal = legal
    this.board.draw(fen, marks)
    this.#build(fen)
    this.#label()
  }

  /** Takes no more moves in the position that is shown. */
  freeze() {
    if (this.#fen) this.show(this.#fen)
  }

  /**
   * Plays a move on the position that is shown. It ends early if another is shown meanwhile.
   * @param {string} move
   * @param {string[]} captures
   */
  async animate(move, captures) {
    if (matchMedia('(prefers-reduced-motion: reduce)').matches) return
    const stops = stopsOf(move)
    let [fen, [from = '']] = [this.#fen, stops]
    this.show(fen)
    const frame = this.#frame
    if (stops.length === 1) return this.#play(from, [{}, { opacity: 0, transform: 'scale(1.5)' }])
    for (const [hop, to] of stops.slice(1).entries()) {
      if (frame !== this.#frame) return
      const [start, end, over] = [placeOf(from), placeOf(to), captures[hop] ?? '']
      const [x, y] = [(start.file - end.file) * PITCH, (end.rank - start.rank) * PITCH]
      fen = withLetters(fen, { [from]: '.', [to]: letterOn(fen, from) })
      this.board.draw(fen)
      const arc = [`translate(${x}px, ${y}px)`, `translate(${x / 2}px, ${y / 2}px) scale(1.3)`, 'none']
      const fading = this.#play(over, [{}, { offset: 0.55, opacity: 1 }, { opacity: 0 }])
      await Promise.all([fading, this.#play(to, { transform: arc })])
      fen = withLetters(fen, { [over]: '.' })
      from = to
    }
  }

  /**
   * @param {string} square
   * @param {Keyframe[] | PropertyIndexedKeyframes} keyframes
   */
  async #play(square, keyframes) {
    const animation = this.board.raise(square)?.animate(keyframes, { duration: HOP_MS, easing: 'ease-in-out' })
    await animation?.finished.catch(() => {})
  }

  /** @param {string} fen */
  #build(fen) {
    const ranks = ranksOf(fen)
    const [width, height] = [ranks[0]?.length ?? 0, ranks.length]
    if (this.#size === `${width}x${height}`) return
    this.#size = `${width}x${height}`
    const [right, bottom] = [width * PITCH + 2 * RIM, height * PITCH + 2 * RIM]
    this.element.style.setProperty('--aspect', String(right / bottom))
    this.#grid.style.inset = `${(100 * RIM) / bottom}% ${(100 * RIM) / right}%`
    this.#buttons.clear()
    const rows = ranks.map((row, index) => row.map((_, file) => this.#cell(squareAt(file, height - 1 - index))))
    this.#grid.replaceChildren(...rows.map((cells) => make('div', { role: 'row' }, ...cells)))
  }

  /** @param {string} square */
  #cell(square) {
    const button = make('button', { type: 'button', 'data-at': square })
    button.addEventListener('click', () => this.#tap(square))
    button.addEventListener('focus', () => this.#makeTabStop(button))
    this.#buttons.set(square, button)
    return make('div', { role: 'gridcell' }, button)
  }

  #label() {
    /** @type {Map<string, keyof typeof ROLES>} */
    const roles = new Map()
    for (const stops of this.#legal.map(stopsOf)) {
      const [from = '', to = ''] = [stops[0], stops.at(-1)]
      roles.set(from, from === to ? 'removable' : from === this.#selected ? 'selected' : 'movable')
      if (from === this.#selected) roles.set(to, 'landing')
    }
    for (const [square, button] of this.#buttons) {
      const role = roles.get(square)
      button.className = role ?? ''
      button.ariaLabel = [square, STONES[letterOn(this.#fen, square)], role && ROLES[role]].filter(Boolean).join(', ')
    }
    const landings = [...roles].filter(([, role]) => role === 'landing').map(([square]) => square)
    this.#spoken.textContent = this.#selected && `${this.#selected} can jump to ${landings.join(' or ')}.`
    if (!this.#grid.contains(document.activeElement)) this.#makeTabStop(this.#buttons.get([...roles.keys()][0] ?? 'a1'))
  }

  /** @param {HTMLElement | undefined} chosen The board is one stop for Tab, and the arrows move within it. */
  #makeTabStop(chosen) {
    for (const button of this.#buttons.values()) button.tabIndex = button === chosen ? 0 : -1
  }

  /** @param {string} square */
  #tap(square) {
    const ends = (/** @type {string} */ move) => [stopsOf(move)[0], stopsOf(move).at(-1)].join()
    const move = this.#legal.find((move) => move === square || ends(move) === `${this.#selected},${square}`)
    const isMovable = this.#legal.some((move) => stopsOf(move)[0] === square)
    this.#selected = !move && isMovable && square !== this.#selected ? square : ''
    // A second tap must not play a second move before the first is shown.
    if (move) this.#legal = []
    this.#label()
    if (move) this.onMove(move)
    else if (!isMovable) this.onOtherTap(square)
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const [step, square] = [STEPS[event.key], event.target instanceof HTMLElement && event.target.dataset.at]
    if (event.key === 'Escape') {
      this.#selected = ''
      this.#label()
    }
    if (!step || !square) return
    const { file, rank } = placeOf(square)
    this.#buttons.get(squareAt(file + step[0], rank + step[1]))?.focus()
    event.preventDefault()
  }
}
