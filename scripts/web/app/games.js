// The player's list of games. A game is added to it or changed in it, and never takes another's place.

import { look } from './client.js'
import { isDueOn, keyOf, standingOn } from './saved.js'
import { edit, read } from './store.js'
import { eventName, strength } from './words.js'

/** @import { Game, Mode, Opponent, Saved, Setup } from './types.js' */

/** Another tab changed the game first, and this one has made no change. */
export class Overtaken extends Error {}

export function newSeed() {
  return 1 + Math.floor(Math.random() * 2 ** 31)
}

/** @param {string | null | undefined} id */
export function find(id, saved = read()) {
  return saved.games.find((game) => game.id === id)
}

/**
 * @param {Game} game
 * @returns {Mode}
 */
export function modeOf({ opponent }) {
  return /** @type {const} */ ({ ladder: 'streak', level: 'level', person: 'two' })[opponent.kind]
}

/**
 * The side that is "you".
 * @param {Game} game
 */
export function playerOf({ opponent, side }) {
  return opponent.kind === 'person' ? undefined : side
}

/**
 * @param {Saved} saved
 * @param {Game} game
 */
function putFirst(saved, game) {
  saved.games = [game, ...saved.games.filter(({ id }) => id !== game.id)]
  return game
}

/**
 * Adds a game to the list, unless its ladder waits for one, or the same one is there with no move.
 * @param {Pick<Game, 'size' | 'side' | 'opponent' | 'counts'> & Partial<Game>} start
 * @param {Saved} saved
 */
export function add(start, saved) {
  const [time, seed, record] = [Date.now(), newSeed(), `[Size "${start.size}"] *`]
  /** @type {Game} */
  const game = { id: `${time}-${seed}`, time, seed, record, plies: 0, result: null, ...start }
  const kind = (/** @type {Game} */ { record, side, opponent, counts }) =>
    JSON.stringify([record, side, opponent, counts])
  const waiting = saved.games.find((known) => (game.counts && isDueOn(known, game)) || kind(known) === kind(game))
  return putFirst(saved, waiting ?? game)
}

/**
 * The game to play with the last setup and these changes. A streak's ladder becomes the player's own.
 * @param {Partial<Setup>} [changes]
 */
export function begin(changes) {
  return edit((saved) => {
    const { mode, size, side, level } = Object.assign(saved.setup, changes)
    if (mode === 'streak') saved.ladder = { size, side }
    const depth = standingOn(saved, saved.setup).streak + 1
    /** @type {Record<Mode, Opponent>} */
    const opponents = { streak: { kind: 'ladder', depth }, level: { kind: 'level', level }, two: { kind: 'person' } }
    return add({ size, side, opponent: opponents[mode], counts: mode === 'streak' }, saved)
  })
}

/**
 * Saves a game as some commands leave it, provided that no other tab has changed it. So a result counts just once.
 * @param {Game} game
 * @param {string[]} commands
 * @param {boolean} [counts] A game that stops counting ends the streak. Otherwise any loss could be dodged.
 */
export async function change(game, commands, counts = game.counts) {
  const names = { dark: 'Dark', light: 'Light' }
  const engine = `konane, ${strength(game.opponent)}`
  const players = Object.entries(names).map(([side, tag]) => [tag, side === game.side ? 'Player' : engine])
  const tags = [
    ['Event', eventName({ ...game, counts })],
    ['Date', new Date().toLocaleDateString('sv').replaceAll('-', '.')],
    ...(playerOf(game) ? [...players, ['Seed', game.seed]] : []),
  ]
  const state = await look({ record: game.record }, [...commands, ...tags.map((tag) => `settag ${tag.join(' ')}`)])
  const { record, result, moves } = state
  await edit((saved) => {
    if (JSON.stringify(find(game.id, saved)) !== JSON.stringify(game)) throw new Overtaken()
    if (game.counts && (result || !counts)) {
      const { streak, best, settled } = standingOn(saved, game)
      const reached = result?.winner === game.side ? streak + 1 : 0
      saved.ladders[keyOf(game)] = { streak: reached, best: Math.max(reached, best), settled: [...settled, game.id] }
    }
    putFirst(saved, { ...game, counts, record, result, plies: moves.length, time: Date.now() })
  })
  return state
}
