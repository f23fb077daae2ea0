// The coach's review of a game.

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
  #review = { start: '', summary: '', focus: null, advice: [], moves: [] }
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
    this.#review = await review(this.#record, this.#side)
    const { moves, summary, focus } = this.#review
    if (!moves.length) return this.say(summary)
    this.entitle('Review', make('p', {}, summary))
    this.#goTo((focus ?? 1) - 1)
  }

  /** @param {number} index */
  #goTo(index) {
    const { moves, start, advice } = this.#review
    this.#index = Math.max(0, Math.min(index, moves.length - 1))
    this.#refutation = undefined
    const step = moves[this.#index]
    if (!step) return
    const [fen, better] = [moves[this.#index - 1]?.position ?? start, step.better ?? step.better_try]
    this.board.show(fen, { path: stopsOf(step.move), arrows: better ? [stopsOf(better)] : [] })
    const [name, arrow] = [step.side === this.#side ? 'You' : capital(step.side), better ? ' The arrow is better.' : '']
    this.say(`${Math.ceil(step.ply / 2)}. ${name} ${deed(step.move)}.${arrow}`, step.text)

    const goTo = (/** @type {number} */ index) => this.#goTo(index)
    const following = advice.find((ply) => ply > step.ply) ?? advice[0] ?? step.ply
    this.offer(
      stepper((steps) => goTo(this.#index + steps), this.#index > 0, step.ply < moves.length),
      step.refutation.length > 0 && button('Show why', () => this.#refute(step), { class: 'primary' }),
      following !== step.ply && button('More advice', () => goTo(following - 1)),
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

/** @param {string} fen Whether the game screen's board is this one: full, with dark on a1 and to move. */
function isFullBoard(fen) {
  return /^([xo]+\/)*x[xo]* x$/.test(fen)
}

/**
 * One bar for a side's chance after each move. The list of moves does the same for a keyboard.
 * @param {{chance: number, isMistake: boolean}[]} bars
 * @param {number} current
 * @param {string} caption
 * @param {(index: number) => void} choose
 */
function chart(bars, current, caption, choose) {
  const columns = bars.map(({ chance, isMistake }, index) => {
    const column = make('div', { class: `${index === current ? 'current' : ''} ${isMistake ? 'mistake' : ''}` })
    column.style.setProperty('--chance', `${100 * chance}%`)
    column.addEventListener('click', () => choose(index))
    return column
  })
  const plot = make('div', { class: 'plot', 'aria-hidden': 'true' }, ...columns)
  return make('figure', { class: 'chart' }, plot, make('figcaption', {}, caption))
}
