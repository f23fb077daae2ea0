// What every screen has: the board, and beside or below it a heading, a line of status, buttons and more.

import { RefusedError } from '../konane.js'
import { Cancelled, cancelThinking } from './client.js'
import { button, capital, fill, make } from './dom.js'
import { TouchBoard } from './touch-board.js'

/** @import { Child } from './dom.js' */

export class Stage {
  #closing = new AbortController()
  /** Raised when the screen is left. */
  signal = this.#closing.signal
  board = new TouchBoard()
  heading = make('div', { class: 'heading' })
  #status = make('p', { class: 'status' })
  #detail = make('p', { class: 'detail' })
  #actions = make('div', { class: 'actions' })
  more = make('div', { class: 'more' })
  boardArea = make('div', { class: 'board-area' }, this.board.element)
  element = make(
    'div',
    { class: 'stage' },
    this.heading,
    this.boardArea,
    make('div', { class: 'words', role: 'status' }, this.#status, this.#detail),
    this.#actions,
    this.more,
  )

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
    if (this.#detail.textContent !== detail) fill(this.#detail, ...withWholeMoves(detail))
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
   * Runs work that waits for the engine, and shows its failure.
   * @param {() => Promise<unknown>} work
   */
  async attempt(work) {
    try {
      await work()
    } catch (error) {
      if (error instanceof Cancelled || this.signal.aborted) return
      this.say('That did not work.', `${capital(error instanceof Error ? error.message : String(error))}.`)
      const again = () => {
        // What the engine has refused came from the address, and would be refused again.
        if (error instanceof RefusedError)
          history.replaceState(null, '', location.hash.replace(/^#review.*|\?.*/s, '') || '#play')
        dispatchEvent(new Event('hashchange'))
      }
      this.offer(button(error instanceof RefusedError ? 'Start afresh' : 'Try again', again, { class: 'primary' }))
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

/**
 * @param {(step: number) => unknown} step
 * @param {boolean} hasEarlier
 * @param {boolean} hasLater
 */
export function stepper(step, hasEarlier, hasLater) {
  const back = button('‹ Back', () => step(-1), hasEarlier ? {} : { disabled: '' })
  return make(
    'div',
    { class: 'stepper' },
    back,
    button('Next ›', () => step(1), hasLater ? {} : { disabled: '' }),
  )
}

/**
 * A game's moves, two to a number.
 * @param {string[]} moves
 * @param {{current?: number, choose?: (index: number) => unknown, flags?: string[]}} [options]
 */
export function moveList(moves, { current, choose, flags = [] } = {}) {
  const items = moves.map((move, index) => {
    const [text, attributes] = [move + (flags[index] ?? ''), { 'aria-current': String(index === current) }]
    return make('li', {}, choose ? button(text, () => choose(index), attributes) : make('span', {}, text))
  })
  const list = make('ol', { class: 'moves', 'aria-label': 'Moves', ...(!choose && { tabindex: '0' }) }, ...items)
  requestAnimationFrame(() => {
    list.scrollTop = (items[current ?? moves.length - 1]?.offsetTop ?? 0) - list.clientHeight / 2
  })
  return moves.length > 0 && list
}

/** @param {string} move */
export function deed(move) {
  return `${move.includes('-') ? 'played' : 'removed'} ${move}`
}

/**
 * The address of a screen.
 * @param {string} screen
 * @param {Record<string, string>} [parameters]
 */
export function address(screen, parameters = {}) {
  return `#${screen}?${new URLSearchParams(parameters)}`.replace(/\?$/, '')
}
