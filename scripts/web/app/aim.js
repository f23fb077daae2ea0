// What a tap was meant for. On a large board a square is smaller than a finger's aim, so the nearest marked square
// takes the tap, and a move is shown before it is played unless nothing else is in reach. Distances are in CSS pixels.

import { placeOf } from '../board.js'

/** A tap reaches this far, or to the corners of a larger square. It is 4.5 times a finger's scatter of 6. */
const REACH = 27
/** A tap that is further from its landing than this, and outside its square, leaves the move in doubt. */
const NEAR = 20
/**
 * Readings are compared by their squared distances. For taps that scatter by 6, a lead of 72 makes one e times as
 * likely as another. This lead makes a jump likely.
 */
const LEAD = 150
/** A first tap may have meant any stone that it fits worse by less than this, and likely so within half of it. */
const SLIP = 400
/** How much less likely a change of mind is than going on with the selected stone. */
const RETHINK = 300

/** @typedef {{file: number, rank: number}} Point A place on the board, with fractions. */
/** @typedef {{stone: string, tap: Point}} Held The selected stone, and the tap that selected it. */

/** @param {string} move */
export function stopsOf(move) {
  return move.split('-')
}

/**
 * A stone to select, or its move, or nothing for a miss.
 * @param {string[]} legal
 * @param {Point} tap
 * @param {number} pitch The width of a square.
 * @param {Held} [held]
 * @returns {{stone: string, move?: string, certainty: 'sure' | 'likely' | 'doubtful'} | undefined}
 */
export function aim(legal, tap, pitch, held) {
  const squared = (/** @type {Point} */ point, /** @type {string} */ square) =>
    ((point.file - placeOf(square).file) ** 2 + (point.rank - placeOf(square).rank) ** 2) * pitch ** 2
  /** How much worse the first tap fits a stone than it fits the selected one. */
  const slip = (/** @type {string} */ stone) => (held ? squared(held.tap, stone) - squared(held.tap, held.stone) : 0)

  /** @type {Map<string, {stone: string, move?: string, target: string, cost: number}>} */
  const readings = new Map()
  for (const move of legal) {
    const [stone = '', target = ''] = [stopsOf(move)[0], stopsOf(move).at(-1)]
    readings.set(stone, { stone, target: stone, cost: squared(tap, stone) + Math.min(slip(stone), RETHINK) })
    // A first tap between two stones may have selected the wrong one.
    if (move === stone || (held && slip(stone) < SLIP)) {
      readings.set(move, { stone, move, target, cost: squared(tap, target) + slip(stone) })
    }
  }
  const isWithin = (/** @type {number} */ pixels, /** @type {string} */ square) =>
    squared(tap, square) <= Math.max(pixels ** 2, pitch ** 2 / 2)
  const inReach = [...readings.values()].filter(({ target }) => isWithin(REACH, target))
  const [best, rival] = inReach.sort((one, two) => one.cost - two.cost)
  if (!best) return undefined
  const { stone, move, target, cost } = best
  if (!isWithin(NEAR, target) || slip(stone) >= SLIP / 2) return { stone, move, certainty: 'doubtful' }
  if (!rival && stone === (held?.stone ?? stone)) return { stone, move, certainty: 'sure' }
  return { stone, move, certainty: held && (rival?.cost ?? Infinity) - cost >= LEAD ? 'likely' : 'doubtful' }
}
