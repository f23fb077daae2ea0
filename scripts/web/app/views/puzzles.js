// Positions in which exactly one move wins.

import { go } from '../addresses.js'
import { stopsOf } from '../aim.js'
import { cancelThinking, explain, look, puzzle } from '../client.js'
import { button, fill, make, menu } from '../dom.js'
import { newSeed, playerOf } from '../games.js'
import { Refutation } from '../refutation.js'
import { review } from '../reviews.js'
import { Stage } from '../stage.js'
import { edit, read } from '../store.js'
import { lastMove } from '../touch-board.js'
import { capital, deed } from '../words.js'

/** @import { Explanation, Puzzle, State } from '../types.js' */

const HARDEST = 5
const OWN = 'own'
const SOURCES = Object.entries({ '6x6': 'New, on 6×6', '8x8': 'New, on 8×8', [OWN]: 'Wins that you missed' })

/**
 * The positions of finished games in which the player missed the only win, the latest game first.
 * @param {number} skipped How many of them to pass over.
 * @param {() => void} checkOpen
 */
async function missedWin(skipped, checkOpen) {
  const seen = new Set()
  for (const game of read().games.filter(({ result }) => result)) {
    const player = playerOf(game)
    for (const { puzzle, side } of (await review(game.record, player, checkOpen)).moves) {
      if (puzzle && side === (player ?? side) && seen.add(puzzle.fen).size > skipped) return puzzle
    }
  }
  return undefined
}

export class PuzzleView extends Stage {
  #source
  /** What names the puzzle within its source. */
  #name = { seed: 0, grade: 0 }
  /** @type {Puzzle} */
  #puzzle = { fen: '', solution: '', grade: 1 }
  /** @type {string[]} */
  #moves = []
  /** @type {Refutation | undefined} */
  #refutation

  /** @param {URLSearchParams} parameters A size, a seed and a grade name one puzzle. A missed win's seed is its place. */
  constructor(parameters) {
    super('puzzles')
    const [stored, number] = [read().puzzles, (/** @type {string} */ name) => Number(parameters.get(name))]
    this.#source = SOURCES.find(([source]) => source === parameters.get('from'))?.[0] ?? stored.size
    this.board.onMove = (move) => this.attempt(() => this.#try(move))
    this.onArrows((steps) => this.#refutation?.step(steps))
    const played = { fen: parameters.get('fen'), moves: parameters.getAll('move') }
    this.attempt(() => this.#pose(number('seed') || undefined, number('grade') || undefined, played))
  }

  get #place() {
    return { record: this.#puzzle.fen, moves: this.#moves }
  }

  /**
   * @param {number} [seed]
   * @param {number} [grade]
   * @param {{fen: string | null, moves: string[]}} [played] How far the puzzle had come when the screen was left.
   */
  async #pose(seed = this.#source === OWN ? this.#name.seed + 1 : newSeed(), grade = read().puzzles.grade, played) {
    this.entitle('Puzzles')
    this.say('Looking for a puzzle…')
    cancelThinking()
    this.board.freeze()
    this.offer()
    this.#showSource()
    const found = await (this.#source === OWN
      ? missedWin(seed - 1, () => this.checkOpen())
      : puzzle(this.#source, seed, grade))
    if (!found) {
      this.remember({ from: OWN })
      return this.say('No missed win is left.', 'Wins that you miss in finished games come back here.')
    }
    this.#name = { seed, grade }
    this.#puzzle = found
    this.#moves = played?.fen === found.fen ? played.moves : []
    const state = await look(this.#place)
    this.#show(state, `You are ${state.turn}. ${state.ply ? 'Finish the game.' : 'Find the only move that wins.'}`)
  }

  #showSource() {
    const choose = async (/** @type {string} */ from) => {
      if (from !== OWN) await edit((saved) => Object.assign(saved.puzzles, { size: from }))
      go('puzzles', { from })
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
    this.remember({ from: this.#source, ...this.#name, fen: state.ply > 0 && this.#puzzle.fen, move: this.#moves })
    const { solved, tried } = read().puzzles
    const score = tried ? ` · Solved ${solved} of ${tried}` : ''
    this.entitle('Puzzles', make('p', {}, `Grade ${this.#puzzle.grade} of ${HARDEST}${score}`))
    this.board.show(state.fen, lastMove(state), state.legal)
    if (state.winner) this.say('You win!', `${capital(state.turn)} has no move.`)
    else this.say(status, detail)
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
    // Both moves are known before either is made, so that a failure can be tried again.
    const place = { ...this.#place, moves: [...this.#moves, move] }
    const defence = (await look(place)).winner ? undefined : (await explain(place)).move
    const state = await this.#play(move)
    if (!defence) return this.#show(state, '')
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
    const move = this.#moves.length ? (await explain(this.#place)).move : this.#puzzle.solution
    await this.#count(false)
    if (state.fen !== this.board.fen || !this.board.legal.length) return
    this.#show(state, `Hint: ${move}`)
    this.board.show(state.fen, { arrows: [stopsOf(move)] }, state.legal)
  }

  /**
   * The first try or hint settles a puzzle's score for good. The grade of new puzzles follows how the player does.
   * @param {boolean} isSolved
   */
  #count(isSolved) {
    const { fen } = this.#puzzle
    return edit(({ puzzles }) => {
      if (puzzles.counted.includes(fen)) return
      puzzles.counted.push(fen)
      puzzles.tried++
      puzzles.solved += Number(isSolved)
      if (this.#source !== OWN) puzzles.grade = Math.max(1, Math.min(puzzles.grade + (isSolved ? 1 : -1), HARDEST))
    })
  }
}
