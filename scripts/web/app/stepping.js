// What steps through a game: the two arrows, and the list of moves.

import { button, enabledIf, make } from './dom.js'
import { moveNumber } from './words.js'

/**
 * @param {(step: number) => unknown} step
 * @param {boolean} hasEarlier
 * @param {boolean} hasLater
 */
export function stepper(step, hasEarlier, hasLater) {
  const back = button('‹', () => step(-1), { 'aria-label': 'Back', ...enabledIf(hasEarlier) })
  const next = button('›', () => step(1), { 'aria-label': 'Next', ...enabledIf(hasLater) })
  return make('div', { class: 'stepper' }, back, next)
}

/**
 * A game's moves, numbered as in its record.
 * @param {{start: string, moves: string[]}} game
 * @param {{first?: number, current?: number, choose?: (index: number) => unknown, flags?: string[]}} [options]
 */
export function moveList({ start, moves }, { first = 0, current, choose, flags = [] } = {}) {
  const items = moves.map((move, index) => {
    const [text, attributes] = [move + (flags[index] ?? ''), { 'aria-current': String(index === current) }]
    const isDark = moveNumber(start, index) === moveNumber(start, index + 1)
    const number = (isDark || index === first) && { 'data-number': `${moveNumber(start, index)}.` }
    const shown = choose ? button(text, () => choose(index), attributes) : make('span', {}, text)
    return make('li', { class: isDark ? 'dark' : 'light', ...number }, shown)
  })
  const attributes = { class: 'moves', 'aria-label': 'Moves', ...(!choose && { tabindex: '0' }) }
  const list = make('ol', attributes, ...items.slice(first))
  requestAnimationFrame(() => {
    list.scrollTop = (items[current ?? moves.length - 1]?.offsetTop ?? 0) - list.clientHeight / 2
  })
  return moves.length > 0 && list
}
