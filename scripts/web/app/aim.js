// What a tap was meant for. On a large board a square is smaller than a finger's aim, so the nearest marked square
// takes the tap, and a move that is in doubt is shown before it is played. Distances are in CSS pixels.

import { placeOf } from '../board.js'

/** A tap reaches this far, or to the corners of a larger square. */
const REACH = 25
/** A tap that is further from its landing than this, and outside its square, leaves the move in doubt. */
const NEAR = 20
/**
 * Readings are compared by their squared distances. For taps that scatter by 6 pixels, a lead of 72 makes one e times
 * as likely as another. A jump needs this lead to be played unseen, and a removal, which has just one tap, more.
 */
const LEAD = { jump: 400, removal: 600 }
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
 * @returns {{stone: string, move?: string, isSure: boolean} | undefined}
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
    if (move === stone || (held && slip(stone) < LEAD.jump)) {
      readings.set(move, { stone, move, target, cost: squared(tap, target) + slip(stone) })
    }
  }
  const isWithin = (/** @type {number} */ pixels, /** @type {string} */ square) =>
    squared(tap, square) <= Math.max(pixels ** 2, pitch ** 2 / 2)
  const ranked = [...readings.values()].sort((one, two) => one.cost - two.cost)
  const best = ranked.find(({ target }) => isWithin(REACH, target))
  if (!best) return undefined
  const lead = (ranked.find((reading) => reading !== best)?.cost ?? Infinity) - best.cost
  const isClear = held ? best.stone === held.stone && lead >= LEAD.jump : lead >= LEAD.removal
  return { stone: best.stone, move: best.move, isSure: isClear && isWithin(NEAR, best.target) }
}
