// The squares of a FEN.

import { placeOf, ranksOf, squareAt } from '../board.js'

/** @param {string} fen */
export function sizeOf(fen) {
  const ranks = ranksOf(fen)
  return `${ranks[0]?.length}x${ranks.length}`
}

/**
 * @param {string} fen
 * @param {string} square
 */
export function letterOn(fen, square) {
  const { file, rank } = placeOf(square)
  return ranksOf(fen).reverse()[rank]?.[file] ?? '.'
}

/**
 * @param {string} fen
 * @param {Record<string, string>} letters By square.
 */
export function withLetters(fen, letters) {
  const ranks = ranksOf(fen).reverse()
  const changed = ranks.map((row, rank) => row.map((letter, file) => letters[squareAt(file, rank)] ?? letter).join(''))
  return `${changed.reverse().join('/')} ${fen.split(' ')[1]}`
}
