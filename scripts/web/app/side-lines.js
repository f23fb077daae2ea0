// A game under analysis, and the lines that branch from it. Playing a move never changes the game.

/** @typedef {{ply: number, moves: string[]}} SideLine Its moves follow the game's first `ply`. */

/**
 * @param {string[]} moves
 * @param {string[]} first
 */
function startsWith(moves, first) {
  return first.every((move, index) => move === moves[index])
}

/** @param {SideLine} line As an address holds it. */
export function writeLine({ ply, moves }) {
  return [ply, ...moves].join(' ')
}

/** @param {string} text */
export function readLine(text) {
  const [ply, ...moves] = text.trim().split(/\s+/)
  return { ply: Number(ply), moves }
}

/**
 * All the moves from the start to the end of a side line, or else of the game.
 * @param {string[]} game
 * @param {SideLine} [line]
 */
export function movesOf(game, line) {
  return line ? [...game.slice(0, line.ply), ...line.moves] : game
}

/**
 * Finds where some moves lead: along the game, along a side line or past its end, or into a new one.
 * @param {string[]} game
 * @param {SideLine[]} lines Gains what is new.
 * @param {SideLine | undefined} current
 * @param {string[]} played All the moves from the start.
 */
export function follow(game, lines, current, played) {
  if (startsWith(game, played)) return undefined
  const known = [current ?? [], lines].flat().find((line) => startsWith(movesOf(game, line), played))
  if (known) return known
  const ply = played.findIndex((move, index) => move !== game[index])
  if (current && startsWith(played, movesOf(game, current))) return Object.assign(current, { moves: played.slice(ply) })
  lines.push({ ply, moves: played.slice(ply) })
  return lines.at(-1)
}
