// Free analysis of any game or position.

import { go, plyIn, sideIn } from '../addresses.js'
import { stopsOf } from '../aim.js'
import { analyse, cancelThinking, look, sideLines } from '../client.js'
import { button, fill, links, make } from '../dom.js'
import { Evaluation, updates } from '../evaluation.js'
import { sizeOf } from '../fen.js'
import { openGame } from '../opening.js'
import { share } from '../sharing.js'
import { follow, movesOf, readLine, writeLine } from '../side-lines.js'
import { Stage } from '../stage.js'
import { moveList, stepper } from '../stepping.js'
import { read } from '../store.js'
import { lastMove } from '../touch-board.js'
import { capital, deed, ending, moveNumber, other, sizeName } from '../words.js'

/** @import { SideLine } from '../side-lines.js' */
/** @import { Place, State } from '../types.js' */

const LINES = 3
/** A forgotten tab must not drain a battery. */
const LONGEST_THOUGHT_MS = 60_000

export class AnalysisView extends Stage {
  /** @type {State & {record: string} | undefined} The game, at its end. */
  #game
  /** Whether the game is being made here, so that a move at its end continues it. */
  #isDraft
  /** @type {SideLine[]} */
  #lines = []
  /** @type {SideLine | undefined} */
  #line
  #ply = 0
  /** The side that is "you" in a review. */
  #player
  #evaluation = new Evaluation((move) => this.#play(move))
  #rest = make('div', { class: 'more' })
  /** Counts the places that were asked for, so that only the latest is shown. */
  #visits = 0

  /** @param {URLSearchParams} parameters */
  constructor(parameters) {
    super('analysis')
    this.#isDraft = parameters.has('draft')
    this.#player = sideIn(parameters)
    this.entitle('Analysis')
    this.board.onMove = (move) => this.#play(move)
    this.onArrows((steps) => this.#goTo(this.#ply + steps))
    fill(this.more, this.#rest)
    fill(this.#rest, this.#tools())
    this.attempt(async () => {
      this.#game = await look({ record: parameters.get('game') ?? `[Size "${read().setup.size}"] *` })
      // An address that has any side lines has the record's too.
      this.#lines = parameters.has('line')
        ? parameters.getAll('line').map(readLine)
        : await sideLines(this.#game.record)
      this.#line = this.#lines[Number(parameters.get('in')) - 1]
      this.#isDraft ||= !this.#game.moves.length && !this.#game.result
      this.#goTo(plyIn(parameters) ?? Infinity)
    })
  }

  get #moves() {
    return movesOf(this.#game?.moves ?? [], this.#line)
  }

  /** @param {string} move */
  #play(move) {
    if (!this.#game) return
    const played = [...this.#moves.slice(0, this.#ply), move]
    if (this.#isDraft && !this.#line && this.#ply === this.#game.moves.length) this.#game.moves.push(move)
    else this.#line = follow(this.#game.moves, this.#lines, this.#line, played)
    this.#ply++
    this.#visit(move)
  }

  /**
   * @param {number} ply
   * @param {SideLine | null} [line] `null` is the game itself.
   */
  #goTo(ply, line = this.#line) {
    this.#line = line ?? undefined
    this.#ply = Math.max(0, Math.min(ply, this.#moves.length))
    this.#visit()
  }

  /** @param {string} [move] The one that leads there from the position that is shown. */
  #visit(move) {
    const [game, visit] = [this.#game, ++this.#visits]
    // The next screen may be thinking by now.
    if (!game || this.signal.aborted) return
    const shared = Math.min(this.#ply, this.#line?.ply ?? game.ply, game.ply)
    /** @type {Place} */
    const place = { record: game.record, ply: shared, moves: this.#moves.slice(shared, this.#ply) }
    const isLonger = !this.#line && this.#ply === game.moves.length && this.#ply > game.ply
    cancelThinking()
    this.board.freeze()
    this.#evaluation.clear(null)
    this.attempt(async () => {
      const state = await look(place)
      if (isLonger) Object.assign(game, state, { moves: game.moves })
      if (move) await this.board.animate(move, state.last_captures)
      if (visit !== this.#visits) return
      this.#show(game, state)
      if (state.winner) return
      const show = updates((lines) => {
        this.#evaluation.show(lines, state.turn)
        this.board.mark({ ...lastMove(state), arrows: lines.slice(0, 1).map((line) => stopsOf(line.moves[0] ?? '')) })
      })
      const timer = setTimeout(cancelThinking, LONGEST_THOUGHT_MS)
      await analyse(place, LINES, show).finally(() => clearTimeout(timer))
    })
  }

  /** What a link to this screen holds. */
  get #parameters() {
    const within = this.#line && this.#lines.indexOf(this.#line) + 1
    return { game: this.#game?.record, ply: this.#ply, line: this.#lines.map(writeLine), in: within }
  }

  /**
   * @param {State & {record: string}} game
   * @param {State} state
   */
  #show(game, state) {
    const [{ tags, result }, line, ply, moves] = [game, this.#line, this.#ply, this.#moves]
    this.remember({ ...this.#parameters, side: this.#player, draft: this.#isDraft && 1 })
    const players = (tags.Dark || tags.Light) && `${tags.Dark ?? 'Dark'} against ${tags.Light ?? 'Light'}`
    const facts = [players, result && ending(result).join(' ')].filter(Boolean).join(' · ')
    this.entitle('Analysis', make('span', {}, sizeName(sizeOf(state.fen))), facts && make('p', {}, facts))
    this.board.show(state.fen, lastMove(state), state.legal)
    this.element.classList.toggle('side-line', !!line)
    const last = moves[ply - 1]
    this.say(
      `${line ? 'Side line: ' : ''}${capital(state.turn)} ${state.winner ? 'has no move' : 'to move'}.`,
      last ? `${capital(other(state.turn))} ${deed(last)}.` : 'Play moves for both sides, or open a game.',
    )
    this.#evaluation.clear(state.winner)
    if (!this.#evaluation.element.isConnected) this.more.prepend(this.#evaluation.element)
    this.offer(
      stepper((steps) => this.#goTo(this.#ply + steps), ply > 0, ply < moves.length),
      line && button('Back to the game', () => this.#goTo(line.ply, null), { class: 'primary' }),
      !line && moves.length > 0 && button('Review', () => go('review', { game: game.record, side: this.#player })),
    )
    const choose = (/** @type {number} */ index) => this.#goTo(index + 1)
    const list = moveList({ start: game.start, moves }, { first: line?.ply, current: ply - 1, choose })
    fill(this.#rest, this.#tools(state), list, this.#lineList(game))
  }

  /** @param {State} game */
  #lineList({ start }) {
    const items = this.#lines.map((line) => {
      const number = moveNumber(start, line.ply)
      const name = `${number}${number === moveNumber(start, line.ply + 1) ? '.' : '…'} ${line.moves.join(' ')}`
      const attributes = { class: 'line', 'aria-current': String(line === this.#line) }
      return button(name, () => this.#goTo(line.ply + 1, line), attributes)
    })
    return items.length > 0 && make('div', { class: 'field' }, make('span', {}, 'Side lines'), ...items)
  }

  /** @param {State} [state] */
  #tools(state) {
    return links(
      button('Open…', () => this.attempt(() => this.#open())),
      button('Set up a position', () => go('editor', { game: state?.fen })),
      state && button('Share…', () => this.attempt(() => this.#share(state))),
    )
  }

  async #open() {
    const record = await openGame()
    if (record) go('analysis', { game: record })
  }

  /** @param {State} state */
  async #share(state) {
    const game = this.#game?.record ?? ''
    const recorded = (await sideLines(game)).map(writeLine)
    const added = this.#lines.filter((line) => !recorded.includes(writeLine(line)))
    const variations = added.flatMap(({ ply, moves }) => [`goto ${ply}`, `variation ${moves.join(' ')}`])
    const { record } = await look({ record: game }, variations)
    await share({ ...state, moves: this.#moves, record }, this.#parameters)
  }
}
