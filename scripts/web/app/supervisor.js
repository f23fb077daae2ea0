// Keeps an engine's worker alive and its questions in turn, and replaces one that dies or hangs.

import { DiedError, start } from '../konane.js'

/** @import { Engine } from '../konane.js' */

const ATTEMPTS = 3
/** A browser does not say when it ends a worker. So one that is silent for this long gets a `stop`, and as long again. */
export const PATIENCE_MS = { rules: 5_000, search: 20_000 }

/** A search whose answer is no longer wanted. */
export class Cancelled extends Error {}

export class Supervisor {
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
          // A download that hung has kept the player waiting long enough.
          const hasCrashed = error instanceof DiedError && !error.message.startsWith('cannot load')
          if (!hasCrashed || attempt === ATTEMPTS) throw error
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
