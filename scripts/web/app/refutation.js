// Steps through a move that fails, and the play that follows it.

import { look } from './client.js'
import { button, fill } from './dom.js'
import { moveList, stepper } from './stepping.js'
import { lastMove } from './touch-board.js'
import { capital, counted, deed, other } from './words.js'

/** @import { Explanation, Place } from './types.js' */

export class Refutation {
  #stage
  #place
  #line
  #leave
  #shown = 0

  /**
   * @param {import('./stage.js').Stage} stage
   * @param {Place} place The position before the move.
   * @param {Explanation} explanation
   * @param {() => unknown} leave
   */
  constructor(stage, place, { move, refutation }, leave) {
    this.#stage = stage
    this.#place = place
    this.#line = [move, ...refutation]
    this.#leave = () => {
      this.#shown = Number.NaN
      leave()
    }
    this.step(1)
  }

  /** @param {number} steps */
  step(steps) {
    const [stage, line] = [this.#stage, this.#line]
    const shown = Math.max(1, Math.min(this.#shown + steps, line.length))
    if (shown === this.#shown) return
    this.#shown = shown
    stage.attempt(async () => {
      const state = await look({ ...this.#place, moves: [...(this.#place.moves ?? []), ...line.slice(0, shown)] })
      const move = line[shown - 1] ?? ''
      if (steps === 1 && shown === this.#shown) await stage.board.animate(move, state.last_captures)
      if (shown !== this.#shown) return
      const { dark, light } = state.move_counts
      const counts = move.includes('-') ? `Dark has ${counted(dark, 'move')} available, and light ${light}.` : ''
      stage.board.show(state.fen, lastMove(state))
      stage.say(
        `${capital(other(state.turn))} ${deed(move)} (${shown} of ${line.length}).`,
        state.winner ? `${capital(state.turn)} has no move, and loses.` : counts,
      )
      const step = (/** @type {number} */ steps) => this.step(steps)
      stage.offer(stepper(step, shown > 1, shown < line.length), button('Done', this.#leave, { class: 'primary' }))
      const first = state.ply - shown
      const game = { start: state.start, moves: [...state.moves.slice(0, first), ...line] }
      const choose = (/** @type {number} */ index) => step(index - first + 1 - this.#shown)
      fill(stage.more, moveList(game, { first, current: state.ply - 1, choose }))
    })
  }
}
