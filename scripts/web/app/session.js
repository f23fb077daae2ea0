// The game in progress. Every change is saved before it is shown.

import { RefusedError } from '../konane.js'
import { look } from './client.js'
import { notify } from './dom.js'
import { edit, read } from './store.js'

/** @import { Game, Opponent, Saved, Setup, Side, State } from './types.js' */

const MOST_FINISHED = 30

/** @param {Side} side */
export function other(side) {
  return side === 'dark' ? 'light' : 'dark'
}

export function newSeed() {
  return 1 + Math.floor(Math.random() * 2 ** 31)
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
  return found
    ? depth
      ? { kind: 'ladder', depth: Number(depth) }
      : { kind: 'level', level: Number(level) }
    : undefined
}

/**
 * Where a setup's unfinished game waits. Each ladder has its own, so that starting another game dodges no loss.
 * @param {Setup} setup
 */
export function seatOf({ mode, size, side }) {
  return mode === 'streak' ? `${size} ${side}` : mode
}

/**
 * @param {Saved} saved
 * @param {string} seat
 */
function standingIn(saved, seat) {
  return saved.ladders[seat] ?? { streak: 0, best: 0 }
}

/**
 * @param {Saved} saved
 * @returns {Game}
 */
export function newGame(saved) {
  const { mode, size, side, level } = saved.setup
  const depth = standingIn(saved, seatOf(saved.setup)).streak + 1
  /** @type {Record<Setup['mode'], Opponent>} */
  const opponents = { streak: { kind: 'ladder', depth }, level: { kind: 'level', level }, two: { kind: 'person' } }
  const id = `${Date.now()}-${newSeed()}`
  return { id, size, side, opponent: opponents[mode], counts: mode === 'streak', seed: newSeed(), moves: [] }
}

/**
 * Makes `setup` the current one. A ladder's game that has become practice gives way to one that counts.
 * @param {Saved} saved
 * @param {Setup} setup
 */
export function choose(saved, setup) {
  saved.setup = setup
  if (!saved.games[seatOf(setup)]?.counts) delete saved.games[seatOf(setup)]
}

/** @param {Game} game */
export function placeOf({ size, moves }) {
  return { record: `[Size "${size}"] ${moves.join(' ')} *` }
}

/**
 * @param {Game} game
 * @param {Side} [resigning]
 */
function stateOf(game, resigning) {
  const isSolo = game.opponent.kind !== 'person'
  const name = (/** @type {Side} */ side) => (side === game.side ? 'Player' : `konane, ${strength(game.opponent)}`)
  const tags = {
    Event: game.counts ? 'Streak' : isSolo ? 'Practice' : 'Two players',
    Date: new Date().toLocaleDateString('sv').replaceAll('-', '.'),
    ...(isSolo && { Dark: name('dark'), Light: name('light'), Seed: game.seed }),
  }
  const commands = Object.entries(tags).map(([tag, value]) => `settag ${tag} ${value}`)
  return look(placeOf(game), resigning ? [...commands, `resign ${resigning}`] : commands)
}

/** Another tab changed the game first, and this one has made no change. */
export class Overtaken extends Error {}

export class Session {
  #seat
  /** The game as it was last seen in storage, where one with no move yet is not. */
  #stored

  /**
   * @param {Saved} saved
   * @param {Game} game
   * @param {State & {record: string}} state
   */
  constructor(saved, game, state) {
    this.#seat = seatOf(saved.setup)
    this.#stored = JSON.stringify(saved.games[this.#seat])
    this.standing = standingIn(saved, this.#seat)
    this.game = game
    this.state = state
  }

  /**
   * Resumes the unfinished game, or sets up the next one.
   * @returns {Promise<Session>}
   */
  static async open() {
    const saved = read()
    const seat = seatOf(saved.setup)
    const game = saved.games[seat] ?? newGame(saved)
    try {
      return new Session(saved, game, await stateOf(game))
    } catch (error) {
      if (!(error instanceof RefusedError && saved.games[seat])) throw error
      notify(`Your unfinished game could not be read (${error.message}). Your streak is kept.`)
      await edit((saved) => delete saved.games[seat])
      return Session.open()
    }
  }

  get isSolo() {
    return this.game.opponent.kind !== 'person'
  }

  /** The player's side, or that of whichever of two is to move. */
  get side() {
    return this.isSolo ? this.game.side : this.state.turn
  }

  get isPlayersTurn() {
    return !this.state.result && this.state.turn === this.side
  }

  /** How many moves are left when the player's last is taken back. It is negative if there is none. */
  get undoPly() {
    return this.game.moves.length - (this.isSolo && this.state.turn === this.side ? 2 : 1)
  }

  /** Whether another tab has changed this game, or the streak that it is played for. */
  isOutdated(saved = read()) {
    const isBehind = this.game.counts && standingIn(saved, this.#seat).streak !== this.standing.streak
    return isBehind || JSON.stringify(saved.games[this.#seat]) !== this.#stored
  }

  /** @param {string} move */
  play(move) {
    return this.#save({ ...this.game, moves: [...this.game.moves, move] })
  }

  resign() {
    return this.#save(this.game, this.side)
  }

  /** Ends the streak, if the game counts. Otherwise any loss could be dodged. */
  makePractice(moves = this.game.moves) {
    return this.#save({ ...this.game, counts: false, moves })
  }

  /**
   * Replaces the stored game, provided that it is still the one that we know. So a result counts just once.
   * @param {Game} game
   * @param {Side} [resigning]
   */
  async #save(game, resigning) {
    if (this.state.result) throw new Error('the game is over')
    const state = await stateOf(game, resigning)
    await edit((saved) => {
      if (this.isOutdated(saved)) throw new Overtaken()
      if (this.game.counts && (state.result || !game.counts)) {
        const streak = state.result?.winner === game.side ? this.standing.streak + 1 : 0
        this.standing = { streak, best: Math.max(streak, standingIn(saved, this.#seat).best) }
        saved.ladders[this.#seat] = this.standing
      }
      saved.games[this.#seat] = game
      if (state.result) {
        delete saved.games[this.#seat]
        const finished = { record: state.record, side: this.isSolo ? game.side : null }
        saved.finished = [finished, ...saved.finished].slice(0, MOST_FINISHED)
      }
      this.#stored = JSON.stringify(saved.games[this.#seat])
    })
    this.game = game
    this.state = state
  }
}
