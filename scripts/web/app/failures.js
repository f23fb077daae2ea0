// What the engine's failures mean for the player.

import { RefusedError } from '../konane.js'
import { sentence } from './words.js'

/** @param {unknown} error */
export function lacksTurn(error) {
  return error instanceof RefusedError && error.message.includes('the side to move is missing')
}

/**
 * Whether the engine has refused what it was given, and so would refuse it again.
 * @param {unknown} error
 * @returns {error is RefusedError}
 */
export function isBadInput(error) {
  const phrases = /^(cannot read record|cannot go there|illegal move|syntax error|bad value|no puzzle)/
  return error instanceof RefusedError && phrases.test(error.message)
}

/**
 * A failure as a sentence for the player.
 * @param {unknown} error
 */
export function reasonOf(error) {
  const message = error instanceof Error ? error.message : String(error)
  const [, cause] = /^cannot (?:download \S+|load the engine): (.*)/.exec(message) ?? []
  if (cause) return `A part of the engine could not be downloaded: ${cause}.`
  return sentence(message.replace(/^(illegal move|syntax error): /, ''))
}
