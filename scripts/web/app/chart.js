// The course of a game: one bar for a side's chance after each move.

import { make } from './dom.js'

/**
 * The list of moves does the same for a keyboard.
 * @param {{chance: number, isMistake: boolean}[]} bars
 * @param {number} current
 * @param {string} caption
 * @param {(index: number) => void} choose
 */
export function chart(bars, current, caption, choose) {
  const columns = bars.map(({ chance, isMistake }, index) => {
    const column = make('div', { class: `${index === current ? 'current' : ''} ${isMistake ? 'mistake' : ''}` })
    column.style.setProperty('--chance', `${100 * chance}%`)
    column.addEventListener('click', () => choose(index))
    return column
  })
  const plot = make('div', { class: 'plot', 'aria-hidden': 'true' }, ...columns)
  return make('figure', { class: 'chart' }, plot, make('figcaption', {}, caption))
}
