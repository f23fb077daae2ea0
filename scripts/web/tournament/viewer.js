// One game on the board, to step through.

import { Board } from '../board.js'
import { byId, choice, make, markCurrent, playerLabel } from './dom.js'
import { framesOf } from './games.js'

/** @import { Frame, Game } from './games.js' */

export class Viewer {
  #board = new Board()
  #slider = byId('ply', HTMLInputElement)
  #moves = byId('moves', HTMLElement)
  /** @type {Frame[]} */
  #frames = []
  /** @type {string[]} */
  #players = []
  #opening = 0
  #onStep
  ply = 0

  /** @param {() => void} onStep Hears of each step that the user takes. */
  constructor(onStep) {
    this.#onStep = onStep
    byId('board', HTMLElement).append(this.#board.element)
    this.#slider.addEventListener('input', () => this.#step(this.#slider.valueAsNumber))
    const leaps = { first: -Infinity, back: -1, forward: 1, last: Infinity }
    for (const [id, leap] of Object.entries(leaps)) {
      byId(id, HTMLElement).addEventListener('click', () => this.#step(this.ply + leap))
    }
    byId('games', HTMLElement).addEventListener('keydown', (event) => {
      const leap = { Home: leaps.first, ArrowLeft: -1, ArrowRight: 1, End: leaps.last }[event.key]
      const isTaken = event.target instanceof HTMLSelectElement || event.altKey || event.ctrlKey || event.metaKey
      if (leap === undefined || isTaken) return
      event.preventDefault()
      this.#step(this.ply + leap)
    })
  }

  /**
   * @param {Game} game
   * @param {string[]} names
   * @param {number} ply
   */
  show(game, names, ply) {
    this.#frames = framesOf(game)
    this.#players = game.players.map((player) => names[player] ?? '')
    this.#opening = game.opening
    const labels = this.#players.map((name, side) => playerLabel(name, side, side === game.winner))
    byId('players', HTMLElement).replaceChildren(...labels)
    byId('outcome', HTMLElement).textContent = outcomeText(game, this.#players)
    this.#slider.max = String(this.#frames.length - 1)
    const item = (/** @type {Frame} */ frame, /** @type {number} */ index) =>
      choice(() => this.#step(index + 1), make(index < game.opening ? 'i' : 'span', '', frame.path.join('-')))
    this.#moves.replaceChildren(...this.#frames.slice(1).map(item))
    this.#draw(ply)
  }

  /** @param {number} ply */
  #step(ply) {
    this.#draw(ply)
    this.#onStep()
  }

  /** @param {number} ply */
  #draw(ply) {
    this.ply = Math.max(0, Math.min(this.#frames.length - 1, ply))
    const frame = this.#frames[this.ply]
    if (!frame) return
    this.#board.draw(frame.fen, frame)
    this.#slider.value = String(this.ply)
    markCurrent(this.#moves, this.ply - 1)
    const move = `Move ${this.ply} of ${this.#frames.length - 1}: ${frame.path.join('-')}`
    const source = this.ply <= this.#opening ? 'from the opening' : `by ${this.#players[frame.side]}`
    const time = frame.ms === undefined ? '' : ` in ${frame.ms.toFixed(frame.ms < 10 ? 1 : 0)} ms`
    byId('comment', HTMLElement).textContent = this.ply === 0 ? 'The start' : `${move}, ${source}${time}`
  }
}

/**
 * @param {Game} game
 * @param {string[]} players
 */
function outcomeText(game, players) {
  const [winner, loser] = [players[game.winner], players[1 - game.winner]]
  const round = game.round ? `Round ${game.round}. ` : ''
  if (game.end === null) return `${round}${winner} won, as ${loser} had no move left.`
  return `${round}${winner} won${game.reason ? `, as ${loser} ${game.reason}` : ` (${game.end}).`}`
}
