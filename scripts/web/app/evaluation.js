// A live analysis: its updates, the bar and the best lines.

import { button, fill, make } from './dom.js'
import { capital, other } from './words.js'

/** @import { Side } from './types.js' */
/** @typedef {{moves: string[], chance: number, isProven: boolean, depth: number}} Line The chance is the mover's. */

/**
 * Gathers `info` lines into whole updates.
 * @param {(lines: Line[]) => void} onUpdate
 */
export function updates(onUpdate) {
  /** @type {Line[]} */
  let lines = []
  return (/** @type {string} */ info) => {
    const words = info.split(' ')
    const value = (/** @type {string} */ key) => words[words.indexOf(key) + 1]
    const [moves, isProven] = [words.slice(words.indexOf('line') + 1), value('score') !== 'cp']
    lines.push({ moves, chance: Number(value('winprob')), isProven, depth: Number(value('depth')) })
    if (value('rank') !== value('of')) return
    onUpdate(lines)
    lines = []
  }
}

/**
 * @param {Line} line
 * @param {Side} mover
 */
function verdict({ chance, isProven }, mover) {
  const [side, percent] = [capital(chance >= 0.5 ? mover : other(mover)), 100 * Math.max(chance, 1 - chance)]
  return isProven ? `${side} wins` : `${side} ${Math.min(99, Math.round(percent))}%`
}

export class Evaluation {
  #caption = make('p', { class: 'detail' })
  #bar = make('div', { class: 'bar', 'aria-hidden': 'true' }, make('span', {}, 'Dark'), make('span', {}, 'Light'))
  #lines = make('ol', { class: 'lines', 'aria-label': 'Best lines' })
  element = make('div', { class: 'evaluation' }, this.#bar, this.#caption, this.#lines)
  #play

  /** @param {(move: string) => void} play */
  constructor(play) {
    this.#play = play
  }

  /** @param {Side | null} winner Of a game that is over. */
  clear(winner) {
    if (winner) this.#bar.style.setProperty('--dark', winner === 'dark' ? '100%' : '0%')
    this.#caption.textContent = winner ? `${capital(winner)} has won.` : 'Thinking…'
    fill(this.#lines)
  }

  /**
   * @param {Line[]} lines
   * @param {Side} mover
   */
  show(lines, mover) {
    const [best] = lines
    if (!best) return
    this.#bar.style.setProperty('--dark', `${100 * (mover === 'dark' ? best.chance : 1 - best.chance)}%`)
    this.#caption.textContent = `${verdict(best, mover)}${best.isProven ? ' with best play' : `, at depth ${best.depth}`}`
    // The buttons stay, so that an update never comes between a finger's press and its release.
    lines.forEach((line, index) => {
      const item = this.#lines.children[index] ?? this.#lines.appendChild(make('li', {}, this.#row()))
      const [score, moves] = item.querySelectorAll('button > *')
      score?.replaceChildren(verdict(line, mover))
      moves?.replaceChildren(line.moves.join(' '))
    })
  }

  #row() {
    const moves = make('span')
    const row = button('', () => this.#play(moves.textContent?.split(' ')[0] ?? ''), { class: 'line' })
    row.append(make('strong'), ' ', moves)
    return row
  }
}
