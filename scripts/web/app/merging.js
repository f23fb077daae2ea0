// Joins two sets of saved games, so that neither loses a game, and no result is undone or counted twice.

import { isDueOn, ladderOf, standingOn } from './saved.js'

/** @import { Game, Saved, Standing } from './types.js' */

/**
 * All the games of both, each as far as it has been played.
 * @param {Saved} own
 * @param {Saved} added
 * @returns {Saved}
 */
export function merged(own, added) {
  const saved = { ...(own.games.some((game) => game.plies) ? own : added), ladders: { ...own.ladders } }
  for (const [key, standing] of Object.entries(added.ladders)) {
    saved.ladders[key] = joined(standingOn(own, ladderOf(key)), standing)
  }
  const scored = added.puzzles.tried > own.puzzles.tried ? added.puzzles : own.puzzles
  saved.puzzles = { ...scored, counted: union(own.puzzles.counted, added.puzzles.counted) }
  saved.games = []
  const all = [...own.games, ...added.games].filter((game) => game.plies).sort((one, two) => two.time - one.time)
  for (const game of all) {
    const twins = all.filter(({ id }) => id === game.id)
    if (game !== (twins.find(({ result }) => result) ?? twins[0])) continue
    saved.games.push({ ...game, counts: game.counts && (!!game.result || isNext(game, saved)) })
  }
  return saved
}

/**
 * The later streak, if one side knows all the other's results. Otherwise they were played apart, and it is the higher.
 * @param {Standing} one
 * @param {Standing} two
 * @returns {Standing}
 */
function joined(one, two) {
  const settled = union(one.settled, two.settled)
  const knowing = [one, two].filter((standing) => standing.settled.length === settled.length)
  const streaks = (knowing.length ? knowing : [one, two]).map(({ streak }) => streak)
  return { streak: Math.max(...streaks), best: Math.max(one.best, two.best), settled }
}

/**
 * Whether an unfinished game is still its ladder's next. Any other goes on as practice.
 * @param {Game} game
 * @param {Saved} saved
 */
function isNext(game, saved) {
  const { streak, settled } = standingOn(saved, game)
  const isRung = game.opponent.kind === 'ladder' && game.opponent.depth === streak + 1
  return isRung && !settled.includes(game.id) && !saved.games.some((known) => isDueOn(known, game))
}

/**
 * @param {string[]} one
 * @param {string[]} two
 */
function union(one, two) {
  return [...new Set([...one, ...two])]
}
