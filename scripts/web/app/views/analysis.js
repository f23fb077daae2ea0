// Free analysis of any game or position. The address always names what is shown.

import { analyse, cancelThinking, look } from '../client.js'
import { button, capital, fill, make } from '../dom.js'
import { Evaluation, updates } from '../evaluation.js'
import { openGame } from '../opening.js'
import { other } from '../session.js'
import { share } from '../sharing.js'
import { address, deed, moveList, Stage, stepper } from '../stage.js'
import { read } from '../store.js'
import { lastMove, stopsOf } from '../touch-board.js'

/** @import { Place, State } from '../types.js' */

const LINES = 3
/** A forgotten tab must not drain a battery. */
const LONGEST_THOUGHT_MS = 60_000

export class AnalysisView extends Stage {
  /** @type {(State & {record: string}) | undefined} */
  #state
  #evaluation = new Evaluation((move) => this.#play(move))
  #rest = make('div', { class: 'more' })
  /** Counts the places that were asked for, so that only the latest is shown. */
  #visits = 0

  /** @param {URLSearchParams} parameters */
  constructor(parameters) {
    super()
    const [record, ply] = [parameters.get('game') ?? `[Size "${read().setup.size}"] *`, parameters.get('ply') ?? '']
    this.entitle('Analysis')
    this.board.onMove = (move) => this.#play(move)
    this.onArrows((steps) => this.#step(steps))
    fill(this.more, this.#rest)
    this.#showTools()
    this.#visit({ record, ply: /^\d+$/.test(ply) ? Number(ply) : undefined })
  }

  /** @param {string} move */
  #play(move) {
    this.board.freeze()
    if (this.#state) this.#visit({ record: this.#state.record, ply: this.#state.ply, moves: [move] }, true)
  }

  /** @param {number} steps */
  #step(steps) {
    if (!this.#state) return
    const { record, ply, moves } = this.#state
    const target = Math.max(0, Math.min(ply + steps, moves.length))
    // Quick presses add up, though their positions are still on the way.
    this.#state.ply = target
    if (target !== ply) this.#visit({ record, ply: target })
  }

  /**
   * @param {Place} place
   * @param {boolean} [isMove] Whether it follows from the position that is shown.
   */
  #visit(place, isMove = false) {
    const visit = ++this.#visits
    cancelThinking()
    this.#evaluation.clear(null)
    this.attempt(async () => {
      const state = await look(place)
      if (isMove) await this.board.animate(state.moves[state.ply - 1] ?? '', state.last_captures)
      this.checkOpen()
      if (visit !== this.#visits) return
      this.#show(state)
      if (state.winner) return
      const show = updates((lines) => {
        this.#evaluation.show(lines, state.turn)
        const arrows = lines.slice(0, 1).map((line) => stopsOf(line.moves[0] ?? ''))
        this.board.board.draw(state.fen, { ...lastMove(state), arrows })
      })
      const timer = setTimeout(cancelThinking, LONGEST_THOUGHT_MS)
      await analyse({ record: state.record, ply: state.ply }, LINES, show).finally(() => clearTimeout(timer))
    })
  }

  /** @param {State & {record: string}} state */
  #show(state) {
    const { record, ply, moves, tags } = state
    // The browser's Back then returns to the moves that are dropped.
    const leavesGame = this.#state?.moves.some((move, index) => move !== moves[index])
    this.#state = state
    history[leavesGame ? 'pushState' : 'replaceState'](
      null,
      '',
      address('analysis', { game: record.trim(), ply: `${ply}` }),
    )
    const players = (tags.Dark || tags.Light) && `${tags.Dark ?? 'Dark'} against ${tags.Light ?? 'Light'}`
    this.entitle('Analysis', players && make('p', {}, players))
    this.board.show(state.fen, lastMove(state), state.legal)
    const last = moves[ply - 1]
    this.say(
      `${capital(state.turn)} ${state.winner ? 'has no move' : 'to move'}.`,
      last ? `${capital(other(state.turn))} ${deed(last)}.` : 'Play moves for both sides, or open a game.',
    )
    this.#evaluation.clear(state.winner)
    if (!this.#evaluation.element.isConnected) this.more.prepend(this.#evaluation.element)
    const review = () => location.assign(address('review', { game: record.trim() }))
    this.offer(
      stepper((steps) => this.#step(steps), ply > 0, ply < moves.length),
      moves.length > 0 && button('Review', review),
    )
    this.#showTools(state)
  }

  /** @param {State & {record: string}} [state] */
  #showTools(state) {
    const open = async () => {
      const record = await openGame()
      if (record) this.#visit({ record })
    }
    const links = [
      button('Open…', () => this.attempt(open)),
      button('Set up a position', () => location.assign(address('editor', state && { game: state.fen }))),
      state && button('Share…', () => share(state, this.board.board.element)),
    ]
    const choose = (/** @type {number} */ index) => this.#step(index + 1 - (this.#state?.ply ?? 0))
    const list = state && moveList(state.moves, { current: state.ply - 1, choose })
    fill(this.#rest, make('div', { class: 'links' }, ...links), list)
  }
}
