// What every screen has: the board, and beside or below it a heading, a line of status, buttons and more.

import { remember } from './addresses.js'
import { stopsOf } from './aim.js'
import { cancelThinking, look } from './client.js'
import { button, fill, make } from './dom.js'
import { isBadInput, reasonOf } from './failures.js'
import { letterOn } from './fen.js'
import { Cancelled } from './supervisor.js'
import { TouchBoard } from './touch-board.js'

/** @import { Child } from './dom.js' */

export class Stage {
  #screen
  #closing = new AbortController()
  /** Raised when the screen is left. */
  signal = this.#closing.signal
  board = new TouchBoard()
  heading = make('div', { class: 'heading' })
  #status = make('p', { class: 'status' })
  #detail = make('p', { class: 'detail' })
  /** What the detail says when no remark on a tap covers it. */
  #said = ''
  #actions = make('div', { class: 'actions' })
  more = make('div', { class: 'more' })
  boardArea = make('div', { class: 'board-area' }, this.board.element)
  element = make(
    'div',
    { class: 'stage' },
    this.heading,
    this.boardArea,
    make('div', { class: 'words' }, this.board.zoomButton, make('div', { role: 'status' }, this.#status, this.#detail)),
    this.#actions,
    this.more,
  )

  /** @param {string} screen Its name in an address. */
  constructor(screen) {
    this.#screen = screen
    this.element.classList.add(screen)
    this.board.onSelect = (move, isLikely) => {
      const ask = `Tap the arrow's tip to play ${move}, or pick another move.`
      this.#remark(move && (isLikely ? `Playing ${move}… Tap elsewhere to stop it.` : ask))
    }
    this.board.onMiss = (square, selected) => this.#explainMiss(square, selected)
  }

  /** @param {import('./addresses.js').Parameters} [parameters] They name what the screen now shows. */
  remember(parameters) {
    this.checkOpen()
    remember(this.#screen, parameters)
  }

  /**
   * @param {string} title
   * @param {...Child} children
   */
  entitle(title, ...children) {
    document.title = `${title} · Kōnane`
    fill(this.heading, make('h1', {}, title), ...children)
  }

  /**
   * @param {string} status
   * @param {string} [detail]
   */
  say(status, detail = '') {
    // A screen reader reads out whatever is set, even if it is the same.
    if (this.#status.textContent !== status) fill(this.#status, ...withWholeMoves(status))
    this.#said = detail
    this.#remark('')
  }

  /** @param {string} remark */
  #remark(remark) {
    const detail = remark || this.#said
    if (this.#detail.textContent !== detail) fill(this.#detail, ...withWholeMoves(detail))
  }

  /**
   * @param {string} square
   * @param {string} [selected]
   */
  #explainMiss(square, selected) {
    const { fen, legal } = this.board
    const [first] = legal
    if (!first) return
    if (selected || stopsOf(first).length === 1) {
      // The engine refuses the move, and names the rule.
      const tell = (/** @type {unknown} */ error) => legal === this.board.legal && this.#remark(reasonOf(error))
      look({ record: fen, moves: [selected ? `${selected}-${square}` : square] }).catch(tell)
    } else if (letterOn(fen, square) === fen.at(-1)) {
      this.#remark(`The stone on ${square} has no jump. Pick one with a ring.`)
    } else {
      this.#remark(`First pick a ${fen.endsWith('x') ? 'dark' : 'light'} stone with a ring.`)
    }
  }

  /** For words of any length, which would move the buttons under a finger that steps through a game. */
  putButtonsFirst() {
    this.boardArea.after(this.#actions)
  }

  /** @param {...Child} buttons */
  offer(...buttons) {
    fill(this.#actions, ...buttons)
  }

  /**
   * Runs work that waits for the engine. If it fails, the screen says why, and offers a way on.
   * @param {() => Promise<unknown>} work
   * @param {() => unknown} [again]
   */
  async attempt(work, again = () => this.attempt(work)) {
    try {
      await work()
    } catch (error) {
      if (error instanceof Cancelled || this.signal.aborted) return
      this.say('That did not work.', reasonOf(error))
      const retry = () => {
        fill(this.#actions, ...others)
        this.say('Trying again…')
        again()
      }
      const others = [...this.#actions.children].filter((child) => !child.matches('.way-on'))
      // What the engine has refused came from the address.
      const afresh = () => location.assign(`#${this.#screen === 'review' ? 'games' : this.#screen}`)
      const [label, action] = isBadInput(error) ? ['Start afresh', afresh] : ['Try again', retry]
      this.offer(button(label, action, { class: 'primary way-on' }), ...others)
    }
  }

  /** Keeps work that was under way when the screen was left from going on. */
  checkOpen() {
    if (this.signal.aborted) throw new Cancelled()
  }

  /** @param {(step: number) => void} step Gets the left and right arrows, unless they are busy elsewhere. */
  onArrows(step) {
    const press = (/** @type {KeyboardEvent} */ event) => {
      const isBusy = event.target instanceof Element && event.target.closest('dialog, select, input, textarea')
      const steps = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key]
      if (!steps || isBusy || event.defaultPrevented || event.altKey || event.metaKey) return
      event.preventDefault()
      step(steps)
    }
    addEventListener('keydown', press, { signal: this.signal })
  }

  close() {
    this.#closing.abort()
    cancelThinking()
  }
}

/** @param {string} text A line must not break at a move's hyphen. */
function withWholeMoves(text) {
  return text
    .split(/([a-y]\d+(?:-[a-y]\d+)+)/)
    .map((part, at) => (at % 2 ? make('span', { class: 'move' }, part) : part))
}
