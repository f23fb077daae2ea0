// The shared board, with a button on each square for touch, keyboard and screen readers, and with moves shown hop by
// hop. All that it knows of the rules is the lists of legal moves and of captures that it is given.

import { Board, PITCH, placeOf, RIM, ranksOf, squareAt } from '../board.js'
import { aim, stopsOf } from './aim.js'
import { button, make } from './dom.js'
import { letterOn, sizeOf, withLetters } from './fen.js'

/** @import { Marks } from '../board.js' */

const HOP_MS = 230
/** How long a likely move is shown before it plays itself. */
const GRACE_MS = 1200
/** A board with a longer side offers a zoom. */
const LONGEST_UNZOOMED = 10
/** @type {Record<string, [number, number]>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }
/** @type {Record<string, string>} */
const STONES = { x: 'dark stone', o: 'light stone', '.': 'empty' }
const ROLES = { movable: 'can jump', selected: 'selected', landing: 'jump here', removable: 'can be removed' }

/**
 * The marks of the move that led to a state.
 * @param {import('./types.js').State} state
 */
export function lastMove({ moves, ply, last_captures }) {
  const move = moves[ply - 1]
  return { path: move ? stopsOf(move) : [], captures: last_captures }
}

export class TouchBoard {
  #board = new Board()
  #grid = make('div', { class: 'squares', role: 'grid', 'aria-label': 'Board' })
  /** @type {Map<string, HTMLElement>} */
  #buttons = new Map()
  #size = ''
  fen = ''
  /** @type {Marks} */
  #marks = {}
  /** @type {string[]} */
  #legal = []
  /** @type {import('./aim.js').Held | undefined} */
  #held
  /** A move that is shown, and waits for another tap. */
  #proposed = ''
  /** @type {ReturnType<typeof setTimeout> | undefined} Plays a proposed move that is likely. */
  #grace
  /** Counts what was shown, so that a move that is still hopping gives way to anything later. */
  #frame = 0
  #spoken = make('p', { class: 'unseen', role: 'status' })
  #surface = make('div', { class: 'surface' }, this.#board.element, this.#grid)
  element = make('div', { class: 'touch-board' }, this.#surface, this.#spoken)
  zoomButton = button('Zoom', () => this.#zoom(), { class: 'zoom', hidden: '', 'aria-pressed': 'false' })
  /** @type {(move: string) => void} */
  onMove = () => {}
  /** @type {(proposed: string, isLikely: boolean) => void} A stone is selected or dropped, perhaps with a move. */
  onSelect = () => {}
  /** @type {(square: string, selected: string | undefined) => void} A tap that is near no marked square. */
  onMiss = () => {}

  constructor() {
    this.#board.element.setAttribute('aria-hidden', 'true')
    this.#surface.addEventListener('click', (event) => this.#click(event))
    this.#grid.addEventListener('keydown', (event) => this.#press(event))
  }

  get legal() {
    return this.#legal
  }

  /**
   * @param {string} fen
   * @param {Marks} [marks]
   * @param {string[]} [legal] The moves that the player may make.
   */
  show(fen, marks = {}, legal = []) {
    const isNew = fen !== this.fen
    this.#frame++
    if (isNew || !legal.length || marks.arrows) [this.#held, this.#proposed] = [undefined, '']
    this.fen = fen
    this.#legal = legal
    this.#build(fen)
    this.mark(marks)
    this.#label()
    if (marks.path || marks.arrows) this.#reveal()
  }

  /** @param {Marks} marks */
  mark(marks) {
    this.#marks = marks
    this.#board.draw(this.fen, this.#proposed ? { arrows: [stopsOf(this.#proposed)] } : marks)
  }

  /**
   * @param {string} [stone]
   * @param {import('./aim.js').Point} [tap]
   */
  select(stone, tap, proposed = '', isLikely = false) {
    clearTimeout(this.#grace)
    const play = () => this.#proposed && this.element.isConnected && this.#move(proposed)
    if (isLikely) this.#grace = setTimeout(play, GRACE_MS)
    this.#held = stone ? { stone, tap: tap ?? placeOf(stone) } : undefined
    this.#proposed = proposed
    this.mark(this.#marks)
    this.#label()
    this.onSelect(proposed, isLikely)
  }

  /** Takes no more moves in the position that is shown. */
  freeze() {
    if (this.fen) this.show(this.fen)
  }

  /**
   * Plays a move on the position that is shown. It ends early if another is shown meanwhile.
   * @param {string} move
   * @param {string[]} captures
   */
  async animate(move, captures) {
    if (matchMedia('(prefers-reduced-motion: reduce)').matches) return
    const stops = stopsOf(move)
    let [fen, [from = '']] = [this.fen, stops]
    this.show(fen)
    const frame = this.#frame
    if (stops.length === 1) return this.#play(from, [{}, { opacity: 0, transform: 'scale(1.5)' }])
    for (const [hop, to] of stops.slice(1).entries()) {
      if (frame !== this.#frame) return
      const [start, end, over] = [placeOf(from), placeOf(to), captures[hop] ?? '']
      const [x, y] = [(start.file - end.file) * PITCH, (end.rank - start.rank) * PITCH]
      fen = withLetters(fen, { [from]: '.', [to]: letterOn(fen, from) })
      this.#board.draw(fen)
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
    const animation = this.#board.raise(square)?.animate(keyframes, { duration: HOP_MS, easing: 'ease-in-out' })
    await animation?.finished.catch(() => {})
  }

  /** @param {string} fen */
  #build(fen) {
    const ranks = ranksOf(fen)
    const [width, height] = [ranks[0]?.length ?? 0, ranks.length]
    if (this.#size === sizeOf(fen)) return
    this.#size = sizeOf(fen)
    this.zoomButton.hidden = Math.max(width, height) <= LONGEST_UNZOOMED
    this.#zoom(false)
    const [right, bottom] = [width * PITCH + 2 * RIM, height * PITCH + 2 * RIM]
    this.element.style.setProperty('--aspect', String(right / bottom))
    this.element.style.setProperty('--files', String(width))
    this.#grid.style.inset = `${(100 * RIM) / bottom}% ${(100 * RIM) / right}%`
    this.#buttons.clear()
    const rows = ranks.map((row, index) => row.map((_, file) => this.#cell(squareAt(file, height - 1 - index))))
    this.#grid.replaceChildren(...rows.map((cells) => make('div', { role: 'row' }, ...cells)))
  }

  /** @param {string} square */
  #cell(square) {
    const button = make('button', { type: 'button', 'data-at': square })
    button.addEventListener('focus', () => this.#makeTabStop(button))
    this.#buttons.set(square, button)
    return make('div', { role: 'gridcell' }, button)
  }

  #label() {
    /** @type {Map<string, keyof typeof ROLES>} */
    const roles = new Map()
    const selected = this.#held?.stone
    for (const stops of this.#legal.map(stopsOf)) {
      const [from = '', to = ''] = [stops[0], stops.at(-1)]
      roles.set(from, from === to ? 'removable' : from === selected ? 'selected' : 'movable')
      if (from === selected) roles.set(to, 'landing')
    }
    for (const [square, button] of this.#buttons) {
      const role = roles.get(square)
      button.className = role ?? ''
      button.ariaLabel = [square, STONES[letterOn(this.fen, square)], role && ROLES[role]].filter(Boolean).join(', ')
    }
    const landings = [...roles].filter(([, role]) => role === 'landing').map(([square]) => square)
    this.#spoken.textContent = selected ? `${selected} can jump to ${landings.join(' or ')}.` : ''
    if (!this.#grid.contains(document.activeElement)) this.#makeTabStop(this.#buttons.get([...roles.keys()][0] ?? 'a1'))
  }

  /** @param {HTMLElement | undefined} chosen The board is one stop for Tab, and the arrows move within it. */
  #makeTabStop(chosen) {
    for (const button of this.#buttons.values()) button.tabIndex = button === chosen ? 0 : -1
  }

  #zoom(isZoomed = this.zoomButton.ariaPressed === 'false') {
    this.zoomButton.ariaPressed = String(isZoomed)
    this.element.classList.toggle('zoomed', isZoomed)
    this.#reveal()
  }

  /** Scrolls a zoomed board to where the play is, unless that is in view. */
  #reveal() {
    if (this.zoomButton.ariaPressed === 'false') return
    const square = this.#held?.stone ?? (this.#marks.arrows?.[0] ?? this.#marks.path)?.at(-1)
    const place = (this.#buttons.get(square ?? '') ?? this.#surface).getBoundingClientRect()
    const view = this.element.getBoundingClientRect()
    if (place.left > view.left && place.right < view.right && place.top > view.top && place.bottom < view.bottom) return
    this.element.scrollBy(
      (place.left + place.right - view.left - view.right) / 2,
      (place.top + place.bottom - view.top - view.bottom) / 2,
    )
  }

  /** @param {MouseEvent} event */
  #click({ target, detail: clicks, clientX, clientY }) {
    const named = target instanceof HTMLElement && target.dataset.at
    // A key or a screen reader names its square exactly.
    if (named && !clicks) return this.#tap(placeOf(named), 1000)
    const { left, bottom, width } = this.#grid.getBoundingClientRect()
    const pitch = width / Number.parseInt(this.#size, 10)
    const tap = { file: (clientX - left) / pitch - 0.5, rank: (bottom - clientY) / pitch - 0.5 }
    // A board that is pinched larger is easier to hit.
    this.#tap(tap, pitch * (visualViewport?.scale ?? 1))
  }

  /**
   * @param {import('./aim.js').Point} tap
   * @param {number} pitch
   */
  #tap(tap, pitch) {
    const { stone, move, certainty } = aim(this.#legal, tap, pitch, this.#held) ?? {}
    if (!stone) {
      const square = squareAt(Math.round(tap.file), Math.round(tap.rank))
      if (this.#proposed) this.select(this.#held?.stone)
      if (this.#buttons.has(square)) this.onMiss(square, this.#held?.stone)
    } else if (!move) {
      this.select(stone === this.#held?.stone && !this.#proposed ? undefined : stone, tap)
    } else if (certainty === 'sure' || move === this.#proposed) {
      this.#move(move)
    } else {
      this.select(move === stone ? undefined : stone, undefined, move, certainty === 'likely')
    }
  }

  /** @param {string} move */
  #move(move) {
    // A second tap must not play a second move before the first is shown.
    this.#legal = []
    this.select()
    this.onMove(move)
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const [step, square] = [STEPS[event.key], event.target instanceof HTMLElement && event.target.dataset.at]
    if (event.key === 'Escape') this.select()
    if (!step || !square) return
    const { file, rank } = placeOf(square)
    this.#buttons.get(squareAt(file + step[0], rank + step[1]))?.focus()
    event.preventDefault()
  }
}
