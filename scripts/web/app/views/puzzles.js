// Positions in which exactly one move wins.

import { cancelThinking, explain, look, puzzle, review } from '../client.js'
import { button, capital, fill, make, menu } from '../dom.js'
import { Refutation } from '../refutation.js'
import { newSeed } from '../session.js'
import { address, deed, Stage } from '../stage.js'
import { edit, read } from '../store.js'
import { lastMove, stopsOf } from '../touch-board.js'

/** @import { Explanation, Puzzle, State } from '../types.js' */

const HARDEST = 5
const OWN = 'own'
const SOURCES = Object.entries({ '6x6': 'New, on 6×6', '8x8': 'New, on 8×8', [OWN]: 'Wins that you missed' })

/** The positions of finished games in which the player missed the only win, the latest game first. */
async function* missedWins() {
  const seen = new Set()
  for (const { record, side: player } of read().finished) {
    for (const { puzzle, side } of (await review(record)).moves) {
      if (!puzzle || side !== (player ?? side) || seen.has(puzzle.fen)) continue
      seen.add(puzzle.fen)
      yield puzzle
    }
  }
}

export class PuzzleView extends Stage {
  #source
  #missed = missedWins()
  /** @type {Puzzle} */
  #puzzle = { fen: '', solution: '', grade: 1 }
  /** @type {string[]} */
  #moves = []
  /** Whether the first try, or a hint, has settled the score. */
  #isCounted = false
  /** @type {Refutation | undefined} */
  #refutation

  /** @param {URLSearchParams} parameters A size, a seed and a grade name one puzzle. */
  constructor(parameters) {
    super()
    const [stored, number] = [read().puzzles, (/** @type {string} */ name) => Number(parameters.get(name))]
    this.#source = SOURCES.find(([source]) => source === parameters.get('from'))?.[0] ?? stored.size
    this.board.onMove = (move) => this.attempt(() => this.#try(move))
    this.onArrows((steps) => this.#refutation?.step(steps))
    this.attempt(() => this.#pose(number('seed') || newSeed(), number('grade') || stored.grade))
  }

  get #place() {
    return { record: this.#puzzle.fen, moves: this.#moves }
  }

  async #pose(seed = newSeed(), grade = read().puzzles.grade) {
    this.entitle('Puzzles')
    this.say('Looking for a puzzle…')
    cancelThinking()
    this.board.freeze()
    this.offer()
    this.#showSource()
    const found = this.#source === OWN ? (await this.#missed.next()).value : await puzzle(this.#source, seed, grade)
    if (!found) return this.say('No missed win is left.', 'Wins that you miss in finished games come back here.')
    const name = this.#source === OWN ? undefined : { seed: String(seed), grade: String(grade) }
    history.replaceState(null, '', address('puzzles', { from: this.#source, ...name }))
    this.#puzzle = found
    this.#moves = []
    this.#isCounted = false
    const state = await look(this.#place)
    this.#show(state, `You are ${state.turn}. Find the only move that wins.`)
  }

  #showSource() {
    const choose = async (/** @type {string} */ from) => {
      if (from !== OWN) await edit((saved) => Object.assign(saved.puzzles, { size: from }))
      location.assign(address('puzzles', { from }))
    }
    fill(this.more, menu('Puzzles', SOURCES, this.#source, choose))
  }

  /**
   * @param {State} state
   * @param {string} status
   * @param {string} [detail]
   * @param {Explanation} [failed] The move that was just tried.
   */
  #show(state, status, detail, failed) {
    this.checkOpen()
    const { solved, tried } = read().puzzles
    const score = tried ? ` · Solved ${solved} of ${tried}` : ''
    this.entitle('Puzzles', make('p', {}, `Grade ${this.#puzzle.grade} of ${HARDEST}${score}`))
    this.board.show(state.fen, lastMove(state), state.legal)
    this.say(status, detail)
    this.#refutation = undefined
    const refute = (/** @type {Explanation} */ move) => {
      this.#refutation = new Refutation(this, this.#place, move, () => this.#show(state, 'Try another move.'))
    }
    this.offer(
      failed && button('Show why', () => refute(failed), { class: 'primary' }),
      !state.winner && button('Hint', () => this.attempt(() => this.#hint(state))),
      button('Next puzzle', () => this.attempt(() => this.#pose()), state.ply ? { class: 'primary' } : {}),
    )
    this.#showSource()
  }

  /** @param {string} move */
  async #try(move) {
    this.offer()
    const [isFirst, explanation] = [!this.#moves.length, await explain(this.#place, move)]
    await this.#count(!explanation.mistake)
    const [verdict = '', ...why] = explanation.text.split(/(?<=\.) /)
    if (explanation.mistake) return this.#show(await look(this.#place), verdict, why.join(' '), explanation)
    const praise = isFirst ? `${explanation.text} ` : ''
    const state = await this.#play(move)
    if (state.winner) return this.#show(state, 'You win!', `${capital(state.turn)} has no move.`)
    const defence = (await explain(this.#place)).move
    const status = isFirst ? 'Right! Now finish the game.' : 'That keeps the win. Your move.'
    this.#show(await this.#play(defence), status, `${praise}${capital(state.turn)} ${deed(defence)}.`)
  }

  /** @param {string} move */
  async #play(move) {
    this.#moves = [...this.#moves, move]
    const state = await look(this.#place)
    await this.board.animate(move, state.last_captures)
    this.checkOpen()
    this.board.show(state.fen, lastMove(state))
    return state
  }

  /** @param {State} state */
  async #hint(state) {
    await this.#count(false)
    const move = this.#moves.length ? (await explain(this.#place)).move : this.#puzzle.solution
    this.#show(state, `Hint: ${move}`)
    this.board.show(state.fen, { arrows: [stopsOf(move)] }, state.legal)
  }

  /** @param {boolean} isSolved The grade of new puzzles follows how the player does. */
  async #count(isSolved) {
    if (this.#isCounted) return
    this.#isCounted = true
    await edit(({ puzzles }) => {
      puzzles.tried++
      puzzles.solved += Number(isSolved)
      if (this.#source !== OWN) puzzles.grade = Math.max(1, Math.min(this.#puzzle.grade + (isSolved ? 1 : -1), HARDEST))
    })
  }
}
