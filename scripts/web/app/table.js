// What the page says of a game that is being played.

import { stopsOf } from './aim.js'
import { make } from './dom.js'
import { playerOf } from './games.js'
import { standingOn } from './saved.js'
import { read } from './store.js'
import { capital, counted, ending, eventName, ladderName, other, sizeName, strength } from './words.js'

/** @import { Game, Side, State } from './types.js' */
/** @typedef {{game: Game, state: State & {record: string}}} Table A game as it is stored, and its position. */

/** Light wins 6x6 with perfect play, so dark's ladder there has a top: see docs/streak.md. */
const NEAR_TOP_DEPTH = 9

/** @param {Table} table */
export function isPlayersTurn({ game, state }) {
  return !state.result && state.turn === (playerOf(game) ?? state.turn)
}

/** @param {State} state */
function isOpening({ legal }) {
  return legal.some((move) => stopsOf(move).length === 1)
}

/**
 * @param {Game} game
 * @returns {[string, ...HTMLElement[]]}
 */
export function titleOf(game) {
  const { opponent } = game
  const { streak, best } = standingOn(read(), game)
  const place = make('span', {}, playerOf(game) ? ladderName(game) : sizeName(game.size))
  if (opponent.kind === 'person') return [eventName(game), place]
  const style =
    opponent.kind === 'ladder' ? `looks ${counted(opponent.depth, 'move')} ahead` : `plays at ${strength(opponent)}`
  const engine = make('p', {}, `${game.counts ? `Best ${best} · ` : ''}The engine ${style}`)
  return [game.counts ? `Streak ${streak}` : eventName(game), place, engine]
}

/** @param {Table} table */
export function task(table) {
  const { game, state } = table
  if (!isPlayersTurn(table)) return 'The engine is thinking…'
  if (!isOpening(state)) return playerOf(game) ? 'Your move.' : `${capital(state.turn)} to move.`
  return `Remove a ${state.turn} stone ${state.turn === 'dark' ? 'from a corner or the centre' : 'next to the gap'}.`
}

/** @param {Game} game */
export function welcome({ size, side, opponent }) {
  if (opponent.kind === 'ladder' && opponent.depth >= NEAR_TOP_DEPTH && size === '6x6' && side === 'dark') {
    return 'Light wins 6×6 with perfect play, so this streak has a top. A larger board has a longer one.'
  }
  return 'Then take turns to jump. Whoever cannot jump loses.'
}

/**
 * @param {Game} game
 * @param {NonNullable<State['result']>} result
 * @returns {[string, string]}
 */
export function outcome(game, result) {
  const [verdict, cause] = ending(result, playerOf(game))
  if (playerOf(game) === other(result.winner)) return [verdict, `${cause} The review shows what you could try.`]
  const next = `Next the engine looks ${counted(standingOn(read(), game).streak + 1, 'move')} ahead.`
  return [verdict, game.counts ? `${cause} ${next}` : cause]
}

/**
 * Each side's pebble, name and number of jumps.
 * @param {Table} table
 */
export function sides({ game, state }) {
  const row = (/** @type {Side} */ side) => {
    const name = playerOf(game) ? `${side === game.side ? 'You' : 'Engine'} (${side})` : capital(side)
    const moves = !isOpening(state) && make('span', {}, `${counted(state.move_counts[side], 'move')} available`)
    return make('li', { class: side }, make('strong', {}, name), moves)
  }
  return make('ul', { class: 'sides' }, row('dark'), row('light'))
}
