// The coach's review of a game.

import { go, leftWith, plyIn, sideIn } from '../addresses.js'
import { stopsOf } from '../aim.js'
import { look } from '../client.js'
import { button, fill, links, make } from '../dom.js'
import { sizeOf } from '../fen.js'
import { add } from '../games.js'
import { Refutation } from '../refutation.js'
import { review } from '../reviews.js'
import { Stage } from '../stage.js'
import { moveList, stepper } from '../stepping.js'
import { edit, read } from '../store.js'
import { lastMove } from '../touch-board.js'
import { capital, deed, ending, moveNumber, opponentNamed } from '../words.js'

/** @import { Explanation, Review, State } from '../types.js' */

/** @type {Record<string, string>} */
const FLAGS = { mistake: ' ?', inaccuracy: ' ?!', 'poor-try': ' ?!' }

export class ReviewView extends Stage {
  /** The player's. */
  #side
  /** @type {{end: State & {record: string}, review: Review} | undefined} */
  #game
  /** The board shows the position before this move, or after the last. */
  #index = 0
  /** @type {Refutation | undefined} */
  #refutation

  /** @param {URLSearchParams} parameters */
  constructor(parameters) {
    super('review')
    this.#side = sideIn(parameters)
    this.entitle('Review')
    this.putButtonsFirst()
    this.onArrows((steps) => (this.#refutation ? this.#refutation.step(steps) : this.#goTo(this.#index + steps)))
    this.attempt(() => this.#load(parameters.get('game') ?? '', plyIn(parameters)))
  }

  /**
   * @param {string} record
   * @param {number} [ply]
   */
  async #load(record, ply) {
    this.say('The coach is going through the game…')
    const end = await look({ record })
    this.checkOpen()
    this.board.show(end.fen, lastMove(end))
    const progress = make('progress', { max: `${end.ply}`, 'aria-label': 'Moves reviewed' })
    this.offer(progress)
    const found = await review(end.record, this.#side, (judged) => {
      this.checkOpen()
      progress.value = judged
      this.say('The coach is going through the game…', `${judged} of ${end.ply} moves are done.`)
    }).finally(() => progress.remove())
    this.checkOpen()
    this.#game = { end, review: found }
    this.entitle('Review', make('p', {}, found.summary))
    this.#goTo(ply ?? plyIn(leftWith('review', end.record)) ?? (found.focus ?? 1) - 1)
  }

  /** @param {number} wanted */
  #goTo(wanted) {
    if (!this.#game) return
    const [{ end, review }, side] = [this.#game, this.#side]
    const { moves, start, advice } = review
    const index = Math.max(0, Math.min(wanted, moves.length))
    const step = moves[index]
    this.#index = index
    this.#refutation = undefined
    this.remember({ game: end.record, side, ply: index })
    if (step) {
      const better = step.better ?? step.better_try
      const marks = { path: stopsOf(step.move), arrows: better ? [stopsOf(better)] : [] }
      this.board.show(moves[index - 1]?.position ?? start, marks)
      const [name, arrow] = [step.side === side ? 'You' : capital(step.side), better ? ' The arrow is better.' : '']
      this.say(`${moveNumber(start, index)}. ${name} ${deed(step.move)}.${arrow}`, step.text)
    } else {
      this.board.show(end.fen, lastMove(end))
      this.say('The final position.', end.result ? ending(end.result, side).join(' ') : 'The game is not finished.')
    }

    const goTo = (/** @type {number} */ index) => this.#goTo(index)
    const following = (advice.find((ply) => ply > index + 1) ?? advice[0] ?? index + 1) - 1
    this.offer(
      stepper((steps) => goTo(this.#index + steps), index > 0, index < moves.length),
      !!step?.refutation.length && button('Show why', () => this.#refute(end.record, step), { class: 'primary' }),
      following !== index && button('More advice', () => goTo(following)),
    )
    const bars = moves.map(({ after: { dark_win_probability: dark }, mistake }) => ({
      chance: side === 'light' ? 1 - dark : dark,
      isMistake: mistake,
    }))
    const line = leftWith('analysis', end.record).getAll('line')
    const own = read().games.find(({ record }) => record === end.record)
    const tools = links(
      own && button('Back to the game', () => go('play', { id: own.id })),
      button('Analyse', () => go('analysis', { game: end.record, ply: index, side, line })),
      step && step.side === side && button('Play on from here', () => this.attempt(() => playOn(end, step))),
    )
    const flags = moves.map(({ judgement }) => FLAGS[judgement] ?? '')
    const caption = `${side ? 'Your' : "Dark's"} chance against best play. ? is a mistake.`
    const plot = bars.length > 0 && chart(bars, index, caption, goTo)
    fill(this.more, plot, tools, moveList(end, { current: index, choose: goTo, flags }))
  }

  /**
   * @param {string} record
   * @param {Explanation} step
   */
  #refute(record, step) {
    this.#refutation = new Refutation(this, { record, ply: this.#index }, step, () => this.#goTo(this.#index))
  }
}

/**
 * Starts a practice game just before a move, against the same opponent if that was our engine.
 * @param {State & {record: string}} end
 * @param {Explanation} step
 */
async function playOn({ record: whole, tags }, { side, ply }) {
  const { record, fen } = await look({ record: whole, ply }, ['undo'])
  const game = await edit((saved) => {
    const named = opponentNamed(tags[side === 'dark' ? 'Light' : 'Dark'] ?? '')
    const opponent = named ?? { kind: 'level', level: saved.setup.level }
    return add({ size: sizeOf(fen), side, opponent, counts: false, record, plies: ply - 1 }, saved)
  })
  go('play', { id: game.id })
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
