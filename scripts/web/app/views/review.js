// The coach's review of a game.

import { chart } from '../chart.js'
import { look, review } from '../client.js'
import { agrees, button, capital, fill, make } from '../dom.js'
import { Refutation } from '../refutation.js'
import { newGame, opponentNamed } from '../session.js'
import { address, deed, moveList, Stage, stepper } from '../stage.js'
import { edit, read } from '../store.js'
import { lastMove, stopsOf } from '../touch-board.js'

/** @import { Explanation, Review, Side } from '../types.js' */

/** @type {Record<string, string>} */
const FLAGS = { mistake: ' ?', inaccuracy: ' ?!', 'poor-try': ' ?!' }

export class ReviewView extends Stage {
  #record
  /** @type {Side | undefined} The player's. */
  #side
  /** @type {Review} */
  #review = { start: '', losing_ply: null, advice: [], moves: [] }
  /** @type {import('../types.js').Opponent | undefined} The engine, as it played this game. */
  #opponent
  /** The board shows the position before this move. */
  #index = 0
  /** @type {Refutation | undefined} */
  #refutation

  /** @param {URLSearchParams} parameters */
  constructor(parameters) {
    super()
    const side = parameters.get('side')
    this.#record = parameters.get('game') ?? ''
    this.#side = side === 'dark' || side === 'light' ? side : undefined
    this.entitle('Review')
    this.putButtonsFirst()
    this.say('The coach is going through the game…')
    this.onArrows((steps) => (this.#refutation ? this.#refutation.step(steps) : this.#goTo(this.#index + steps)))
    this.attempt(() => this.#load())
  }

  async #load() {
    const state = await look({ record: this.#record })
    this.checkOpen()
    this.board.show(state.fen, lastMove(state))
    this.#opponent = opponentNamed(state.tags[this.#side === 'dark' ? 'Light' : 'Dark'] ?? '')
    this.#review = await review(this.#record)
    if (!this.#review.moves.length) return this.say('There is no move to review.')
    this.entitle('Review', make('p', {}, this.#summary()))
    const moments = this.#moments()
    const faults = moments.filter((step) => step.better ?? step.better_try)
    const first = faults.find((step) => step.ply === this.#review.losing_ply) ?? faults[0] ?? moments[0]
    this.#goTo((first?.ply ?? 1) - 1)
  }

  /** The moves that the coach has advice on: the player's own, unless only the other side has any. */
  #moments() {
    const all = this.#review.moves.filter((step) => this.#review.advice.includes(step.ply))
    const own = all.filter((step) => step.side === this.#side)
    return own.length ? own : all
  }

  /** @param {Side} side */
  #name(side) {
    return side === this.#side ? 'You' : capital(side)
  }

  #summary() {
    const { moves, losing_ply } = this.#review
    const [losing, winner] = [moves.find((step) => step.ply === losing_ply), moves[0]?.before.winner]
    if (losing) return `${this.#name(losing.side)} lost the game with move ${moveNumber(losing)}, ${losing.move}.`
    const last = moves.at(-1)
    if (last?.opponent_moves_after) {
      const isAhead = last.after.dark_win_probability > 0.5 === (this.#side !== 'light')
      return `The game stops early, with ${this.#side ? 'you' : 'dark'} ${isAhead ? 'ahead' : 'behind'}.`
    }
    if (!winner || moves.some((step) => step.after.winner !== winner)) return 'No single move lost this game.'
    const wasEasy = winner !== this.#side && moves.some((step) => step.better_try)
    return `${this.#name(winner)} never let the win slip${wasEasy ? ', but could have been tested more' : ''}.`
  }

  /** @param {number} index */
  #goTo(index) {
    const { moves, start } = this.#review
    this.#index = Math.max(0, Math.min(index, moves.length - 1))
    this.#refutation = undefined
    const step = moves[this.#index]
    if (!step) return
    const [fen, better] = [moves[this.#index - 1]?.position ?? start, step.better ?? step.better_try]
    this.board.show(fen, { path: stopsOf(step.move), arrows: better ? [stopsOf(better)] : [] })
    const advice = better ? ` The arrow is better.` : ''
    this.say(`${moveNumber(step)}. ${this.#name(step.side)} ${deed(step.move)}.${advice}`, step.text)

    const [moments, goTo] = [this.#moments(), (/** @type {number} */ index) => this.#goTo(index)]
    const following = moments.find((moment) => moment.ply > step.ply) ?? moments[0]
    this.offer(
      stepper((steps) => goTo(this.#index + steps), this.#index > 0, step.ply < moves.length),
      step.refutation.length > 0 && button('Show why', () => this.#refute(step), { class: 'primary' }),
      following && following !== step && button('More advice', () => goTo(following.ply - 1)),
    )
    const viewer = this.#side ?? 'dark'
    const bars = moves.map(({ after: { dark_win_probability: dark }, mistake }) => ({
      chance: viewer === 'dark' ? dark : 1 - dark,
      isMistake: mistake,
    }))
    const analysis = address('analysis', { game: this.#record, ply: String(this.#index) })
    const links = [
      step.side === this.#side && isFullBoard(start) && button('Play on from here', () => this.#playOn(step)),
      button('Analyse', () => location.assign(analysis)),
    ]
    const flags = moves.map(({ judgement }) => FLAGS[judgement] ?? '')
    fill(
      this.more,
      chart(bars, this.#index, `${this.#side ? 'Your' : "Dark's"} chance against best play. ? is a mistake.`, goTo),
      make('div', { class: 'links' }, ...links),
      moveList(
        moves.map(({ move }) => move),
        { current: this.#index, choose: goTo, flags },
      ),
    )
  }

  /** @param {Explanation} step */
  #refute(step) {
    const place = { record: this.#record, ply: this.#index }
    this.#refutation = new Refutation(this, place, step, () => this.#goTo(this.#index))
  }

  /** @param {Explanation} step */
  async #playOn({ side, ply }) {
    const [ranks, moves] = [this.#review.start.split(' ')[0]?.split('/') ?? [], this.#review.moves.slice(0, ply - 1)]
    const isInWay = read().games.level
    if (isInWay && !(await agrees('Replace your game?', 'You have an unfinished practice game.', 'Replace it'))) return
    await edit((saved) => {
      saved.setup = { ...saved.setup, mode: 'level', side, size: `${ranks[0]?.length}x${ranks.length}` }
      const game = newGame(saved)
      saved.games.level = { ...game, opponent: this.#opponent ?? game.opponent, moves: moves.map(({ move }) => move) }
    })
    location.assign(address('play'))
  }
}

/** @param {Explanation} step */
function moveNumber({ ply }) {
  return Math.ceil(ply / 2)
}

/** @param {string} fen Whether the game screen's board is this one: full, with dark on a1 and to move. */
function isFullBoard(fen) {
  return /^([xo]+\/)*x[xo]* x$/.test(fen)
}
