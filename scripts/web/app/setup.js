// The dialog that chooses a game.

import { answers, dialog, make, menu } from './dom.js'
import { choose, seatOf } from './session.js'
import { edit, read } from './store.js'

/** @import { Setup, Side } from './types.js' */

/** @type {Record<number, string>} */
const LEVEL_NOTES = {
  1: ', for a first game',
  5: ', a steady player',
  10: ', a strong player',
  20: ', nearly its best',
}
const MODE_NOTES = {
  streak: 'Each win makes the engine look one move further ahead. Every board and colour has its own streak.',
  level: 'Hints and undo are free, and your streaks are left alone.',
  two: 'Take turns on this screen.',
}

/**
 * Two fields for a board's files and ranks.
 * @param {string} size
 * @param {(size: string) => void} onChange
 */
export function sizeField(size, onChange) {
  const fields = size.split('x').map((value, index) => {
    const name = index ? 'Height' : 'Width'
    return make('input', { type: 'number', min: '1', max: '25', required: '', value, 'aria-label': name })
  })
  const row = make('div', { class: 'row' }, fields[0], '×', fields[1])
  row.addEventListener('input', () => {
    if (fields.every((field) => field.validity.valid)) onChange(fields.map((field) => field.valueAsNumber).join('x'))
  })
  return make('div', { class: 'field' }, make('span', {}, 'Board'), row)
}

/** Resolves to whether the player chose one, which is then stored. */
export async function chooseGame() {
  const { setup, games } = read()
  const note = make('p', { class: 'detail' })
  const change = (/** @type {Partial<Setup>} */ changes) => {
    Object.assign(setup, changes)
    level.hidden = setup.mode !== 'level'
    side.hidden = setup.mode === 'two'
    const fate = games[seatOf(setup)]?.counts ? 'goes on' : 'is replaced'
    note.textContent = MODE_NOTES[setup.mode] + (games[seatOf(setup)] ? ` Your unfinished game here ${fate}.` : '')
  }
  const modes = Object.entries({ streak: 'The streak', level: 'Practice at a level', two: 'Two people' })
  const mode = menu('Game', modes, setup.mode, (mode) => change({ mode: /** @type {Setup['mode']} */ (mode) }))
  /** @type {[string, string][]} */
  const levels = Array.from({ length: 20 }, (_, at) => [`${at + 1}`, `Level ${at + 1}${LEVEL_NOTES[at + 1] ?? ''}`])
  const level = menu('Opponent', [...levels, ['0', 'Full strength']], `${setup.level}`, (at) => change({ level: +at }))
  const sides = Object.entries({ dark: 'Dark, who starts', light: 'Light' })
  const side = menu('You play', sides, setup.side, (side) => change({ side: /** @type {Side} */ (side) }))
  const size = sizeField(setup.size, (size) => change({ size }))
  change({})
  if ((await dialog('New game', mode, level, side, size, note, answers('Play'))) !== 'yes') return false
  await edit((saved) => choose(saved, setup))
  return true
}
