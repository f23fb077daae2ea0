// The dialog that chooses a game.

import { answers, dialog, make, menu } from './dom.js'
import { begin } from './games.js'
import { isDueOn } from './saved.js'
import { read } from './store.js'

/** @import { Mode, Setup, Side } from './types.js' */

/** @type {Record<number, string>} */
const LEVEL_NOTES = {
  1: ', for a first game',
  5: ', a steady player',
  10: ', a strong player',
  20: ', nearly its best',
}
export const MODES = { streak: 'The streak', level: 'Levels', two: 'Two people' }
const MODE_NOTES = {
  streak: 'Each win makes the engine look one move further ahead. Every board and colour has its own ladder.',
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

/**
 * Resolves to the game, unless the player gives up.
 * @param {Mode} first The mode that is offered first.
 */
export async function chooseGame(first) {
  const { setup, ladder, games } = read()
  Object.assign(setup, { mode: first }, first === 'streak' && ladder)
  const note = make('p', { class: 'detail' })
  const change = (/** @type {Partial<Setup>} */ changes) => {
    Object.assign(setup, changes)
    level.hidden = setup.mode !== 'level'
    side.hidden = setup.mode === 'two'
    const isDue = setup.mode === 'streak' && games.some((game) => game.plies && isDueOn(game, setup))
    const fate = isDue ? 'Your unfinished game on this ladder goes on.' : 'Earlier games stay under Games.'
    note.textContent = `${MODE_NOTES[setup.mode]} ${fate}`
  }
  const mode = menu('Game', Object.entries(MODES), setup.mode, (mode) => change({ mode: /** @type {Mode} */ (mode) }))
  /** @type {[string, string][]} */
  const levels = Array.from({ length: 20 }, (_, at) => [`${at + 1}`, `Level ${at + 1}${LEVEL_NOTES[at + 1] ?? ''}`])
  const level = menu('Opponent', [...levels, ['0', 'Full strength']], `${setup.level}`, (at) => change({ level: +at }))
  const sides = Object.entries({ dark: 'Dark, who starts', light: 'Light' })
  const side = menu('You play', sides, setup.side, (side) => change({ side: /** @type {Side} */ (side) }))
  const size = sizeField(setup.size, (size) => change({ size }))
  change({})
  const answer = await dialog('New game', mode, level, side, size, note, answers('Play'))
  return answer === 'yes' ? begin(setup) : undefined
}
