// The page's questions to the engine. Each brings its whole game along, so a worker that dies can be replaced
// without anyone noticing.

import { DiedError, RefusedError, start } from '../konane.js'
import { keepBoard } from './offline.js'
import { sentence } from './words.js'

/** @import { Engine } from '../konane.js' */
/** @import { Explanation, Opponent, Place, Puzzle, Review, Side, State } from './types.js' */

const ATTEMPTS = 3
/** A browser does not say when it ends a worker. So one that is silent for this long gets a `stop`, and as long again. */
const PATIENCE_MS = { rules: 5_000, search: 20_000 }

/** A search whose answer is no longer wanted. */
export class Cancelled extends Error {}

class Client {
  /** @type {Promise<Engine> | undefined} */
  #engine
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve()
  #round = 0
  #patience

  /** @param {number} patience */
  constructor(patience) {
    this.#patience = patience
  }

  /**
   * Sends commands together, and gives all their replies.
   * @param {string[]} commands
   * @param {(line: string) => void} [onInfo]
   * @returns {Promise<string[]>}
   */
  ask(commands, onInfo) {
    const round = this.#round
    const replies = this.#queue.then(async () => {
      for (let attempt = 1; ; attempt++) {
        try {
          return await this.#try(round, commands, onInfo)
        } catch (error) {
          if (error instanceof DiedError) this.#engine = undefined
          if (round !== this.#round) throw new Cancelled()
          if (!(error instanceof DiedError) || attempt === ATTEMPTS) throw error
        }
      }
    })
    this.#queue = replies.catch(() => {})
    return replies
  }

  /** Ends all that was asked before, which then rejects with `Cancelled`. */
  cancel() {
    this.#round++
    this.#engine?.then((engine) => stop(engine, PATIENCE_MS.rules)).catch(() => {})
  }

  /**
   * @param {number} round
   * @param {string[]} commands
   * @param {(line: string) => void} [onInfo]
   */
  async #try(round, commands, onInfo) {
    this.#engine ??= start().then(async (engine) => {
      // Enough for the searches here, and kind to a phone.
      await engine.send('setoption Hash 32')
      return engine
    })
    const engine = await this.#engine
    if (round !== this.#round) throw new Cancelled()
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let timer
    const watch = () => {
      clearTimeout(timer)
      timer = setTimeout(() => stop(engine, this.#patience), this.#patience)
    }
    const hear = (/** @type {string} */ line) => {
      watch()
      if (round === this.#round) onInfo?.(line)
    }
    watch()
    try {
      // All are awaited, so that none is left running after a refusal.
      const outcomes = await Promise.allSettled(commands.map((command) => engine.send(command, hear, watch)))
      if (round !== this.#round) throw new Cancelled()
      return outcomes.map((outcome) => {
        if (outcome.status === 'rejected') throw outcome.reason
        return outcome.value
      })
    } finally {
      clearTimeout(timer)
    }
  }
}

/**
 * Closes an engine that does not answer `stop` in time.
 * @param {Engine} engine
 * @param {number} milliseconds
 */
async function stop(engine, milliseconds) {
  const timer = setTimeout(() => engine.close(), milliseconds)
  await engine.send('stop').catch(() => {})
  clearTimeout(timer)
}

// Two engines, so that the board answers a tap while the other one thinks.
const rules = new Client(PATIENCE_MS.rules)
const thinker = new Client(PATIENCE_MS.search)

export function cancelThinking() {
  thinker.cancel()
}

/** @param {Place} place */
function reach({ record, ply, moves = [] }) {
  const goTo = ply === undefined ? [] : [`goto ${ply}`]
  return [`setrecord ${JSON.stringify(record)}`, ...goTo, ...moves.map((move) => `play ${move}`)]
}

/**
 * @param {string[]} commands
 * @param {(line: string) => void} [onInfo]
 */
async function thought(commands, onInfo) {
  return (await thinker.ask(commands, onInfo)).at(-1) ?? ''
}

/**
 * The state at a place, and the whole game as a record.
 * @param {Place} place
 * @param {string[]} [commands] What to do there first.
 * @returns {Promise<State & {record: string}>}
 */
export async function look(place, commands = []) {
  const [state = '', record = ''] = (await rules.ask([...reach(place), ...commands, 'state', 'getrecord'])).slice(-2)
  keepBoard(JSON.parse(state).fen)
  return { ...JSON.parse(state), record: JSON.parse(record) }
}

/**
 * One game of a file, as a record. The engine finds the encoding.
 * @param {Uint8Array} bytes
 * @param {{number: number, size?: string, turn?: string}} wanted The size and the turn apply where it names none.
 * @returns {Promise<{record: string, warning: string}>}
 */
export async function readGame(bytes, { number, size, turn }) {
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')
  const words = ['setrecord', hex ? `hex ${hex}` : '""', number, size && `size ${size}`, turn && `turn ${turn}`]
  const [warning = '', record = ''] = await rules.ask([words.filter(Boolean).join(' '), 'getrecord'])
  return { record: JSON.parse(record), warning }
}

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
  if (lacksTurn(error)) return 'The position does not say whose turn it is.'
  const [, cause] = /^cannot (?:download \S+|load the engine): (.*)/.exec(message) ?? []
  if (cause) return `A part of the engine could not be downloaded: ${cause}.`
  return sentence(message.replace(/^(illegal move|syntax error): /, ''))
}

/**
 * The engine's move.
 * @param {Place} place
 * @param {Exclude<Opponent, {kind: 'person'}>} opponent
 * @param {number} seed
 */
export async function reply(place, opponent, seed) {
  const strength = opponent.kind === 'ladder' ? `depth ${opponent.depth}` : `level ${opponent.level}`
  return (await thought([`setoption Seed ${seed}`, ...reach(place), `hint ${strength}`])).replace(/ .*/, '')
}

/**
 * What the coach says of the best move, or of one that is tried in a puzzle.
 * @param {Place} place
 * @param {string} [attempt]
 * @returns {Promise<Explanation>}
 */
export async function explain(place, attempt) {
  return JSON.parse(await thought([...reach(place), attempt ? `attempt ${attempt}` : 'explain']))
}

/** @type {Map<string, Review>} A game always gets the same review, which may take a minute. */
const reviews = new Map()

/**
 * @param {string} record
 * @param {Side} [player] The side that is "you".
 * @param {(judged: number) => void} [onProgress]
 * @returns {Promise<Review>}
 */
export async function review(record, player, onProgress) {
  const commands = [...reach({ record }), `review-live ${player ?? ''}`]
  const known = reviews.get(commands.join())
  if (known) return known
  const reply = await thought(commands, (info) => onProgress?.(Number(info.split(' ')[2])))
  if (!reply) throw new Error('the review was cut short')
  const found = JSON.parse(reply)
  reviews.set(commands.join(), found)
  return found
}

/**
 * @param {string} size
 * @param {number} seed
 * @param {number} grade
 * @returns {Promise<Puzzle>}
 */
export async function puzzle(size, seed, grade) {
  return JSON.parse(await thought([`setoption Size ${size}`, `setoption Seed ${seed}`, `puzzle ${grade}`]))
}

/**
 * Streams the `info` lines of a live analysis until it is cancelled or complete.
 * @param {Place} place
 * @param {number} lines
 * @param {(line: string) => void} onInfo
 */
export function analyse(place, lines, onInfo) {
  return thinker.ask([...reach(place), `analyze-live ${lines}`], onInfo)
}
