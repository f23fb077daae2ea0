// The games that `konane match` writes into its page, and the boards along each.

import { placeOf, ranksOf, squareAt } from '../board.js'

/**
 * @typedef {object} Game
 * @property {[number, number]} players Dark and light, as places in the list of names.
 * @property {0 | 1} winner A place in `players`.
 * @property {string | null} round
 * @property {string} start A FEN.
 * @property {string} moves Parted by spaces, each with every landing. The referee has checked them.
 * @property {number} opening How many of the moves were given to the players.
 * @property {[string, string]} times The milliseconds of each side's own moves, parted by spaces.
 * @property {string | null} end How the game ended, if not on the board.
 * @property {string | null} reason What the loser did then, to follow its name.
 */

/**
 * @typedef {object} Frame The board after a move, or at the start.
 * @property {string} fen
 * @property {string[]} path
 * @property {string[]} captures
 * @property {0 | 1} side Who moved.
 * @property {number | undefined} ms
 */

/**
 * One frame for the start, and one for each move.
 * @param {Game} game
 */
export function framesOf(game) {
  const ranks = ranksOf(game.start).reverse()
  const times = game.times.map((list) => words(list).map(Number))
  /** @type {(square: string, letter: string) => void} */
  const put = (square, letter) => {
    const { file, rank } = placeOf(square)
    ranks[rank]?.splice(file, 1, letter)
  }
  /** @type {Frame} */
  let frame = { fen: game.start, path: [], captures: [], side: game.start.endsWith('x') ? 1 : 0, ms: undefined }
  const frames = [frame]
  for (const move of words(game.moves)) {
    const path = move.split('-')
    /** @type {0 | 1} */
    const side = frame.side === 0 ? 1 : 0
    const captures = path.slice(1).map((landing, hop) => between(path[hop] ?? landing, landing))
    for (const square of [...path, ...captures]) put(square, '.')
    if (path.length > 1) put(path.at(-1) ?? move, side === 0 ? 'x' : 'o')
    const board = ranks
      .map((letters) => letters.join(''))
      .reverse()
      .join('/')
    const ms = frames.length > game.opening ? times[side]?.shift() : undefined
    frame = { fen: `${board} ${side === 0 ? 'o' : 'x'}`, path, captures, side, ms }
    frames.push(frame)
  }
  return frames
}

/** @param {string} text */
function words(text) {
  return text.split(' ').filter(Boolean)
}

/**
 * @param {string} one
 * @param {string} other
 */
function between(one, other) {
  const [from, to] = [placeOf(one), placeOf(other)]
  return squareAt((from.file + to.file) / 2, (from.rank + to.rank) / 2)
}
