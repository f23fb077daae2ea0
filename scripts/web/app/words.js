// How the page names things.

/** @import { Game, Ladder, Opponent, Side, State } from './types.js' */

/** @param {Side} side */
export function other(side) {
  return side === 'dark' ? 'light' : 'dark'
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

/** @param {string} text It may start with a square, which stays in lower case. */
export function sentence(text) {
  return `${/^[a-y]\d/.test(text) ? text : capital(text)}.`
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}

/** @param {string} move */
export function deed(move) {
  return `${move.includes('-') ? 'played' : 'removed'} ${move}`
}

/** @param {string} size */
export function sizeName(size) {
  return size.replace('x', '×')
}

/** @param {Ladder} ladder */
export function ladderName({ size, side }) {
  return `${sizeName(size)} as ${side}`
}

/**
 * The number that a record gives a move. Each number belongs to a move of dark's and the answer.
 * @param {string} start The game's first FEN.
 * @param {number} index
 */
export function moveNumber(start, index) {
  return Math.floor((index + Number(start.endsWith('o'))) / 2) + 1
}

/**
 * Who has won, and why.
 * @param {NonNullable<State['result']>} result
 * @param {Side} [player] The side that is "you".
 * @returns {[string, string]}
 */
export function ending({ winner, termination }, player) {
  const hasLost = player === other(winner)
  const loser = hasLost ? 'You' : capital(other(winner))
  /** @type {Record<string, string>} */
  const causes = {
    normal: `${loser} ${hasLost ? 'have' : 'has'} no move.`,
    resignation: `${loser} resigned.`,
    time: `${loser} ran out of time.`,
  }
  const cause = Object.entries(causes).find(([name]) => name === termination)?.[1] ?? ''
  return [player ? (hasLost ? 'You lose.' : 'You win!') : `${capital(winner)} wins.`, cause]
}

/** @param {Opponent} opponent */
export function strength(opponent) {
  if (opponent.kind === 'ladder') return `depth ${opponent.depth}`
  return opponent.kind === 'level' && opponent.level ? `level ${opponent.level}` : 'full strength'
}

/**
 * The opponent that a record's name stands for, if it is our engine's.
 * @param {string} name
 * @returns {Opponent | undefined}
 */
export function opponentNamed(name) {
  const [found, depth, level = 0] = /^konane, (?:depth ([1-9]\d?)|level (1?\d|20)|full strength)$/.exec(name) ?? []
  if (!found) return undefined
  return depth ? { kind: 'ladder', depth: Number(depth) } : { kind: 'level', level: Number(level) }
}

/** @param {Game} game */
export function eventName({ counts, opponent }) {
  return counts ? 'Streak' : opponent.kind === 'person' ? 'Two people' : 'Practice'
}
