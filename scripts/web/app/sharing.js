// A position or a game as a link, a record or a diagram.

import { Board } from '../board.js'
import { address } from './addresses.js'
import { button, dialog, download, make } from './dom.js'
import { lastMove } from './touch-board.js'
import { capital } from './words.js'

/** @import { Parameters } from './addresses.js' */
/** @import { State } from './types.js' */

const PAINT = ['fill', 'stroke', 'stroke-width', 'stroke-linecap', 'stroke-linejoin', 'stroke-dasharray', 'stop-color']
const TEXT = ['font-family', 'text-anchor', 'dominant-baseline']

/**
 * @param {State & {record: string}} state
 * @param {Parameters} [game] What the link to the game holds.
 */
export function share(state, game = { game: state.record, ply: state.ply }) {
  const { record, fen, moves } = state
  const told = make('p', { class: 'detail', role: 'status' })
  const link = (/** @type {string} */ label, /** @type {Parameters} */ parameters) => {
    const value = new URL(address('analysis', parameters), location.href).href
    const field = make('input', { readonly: '', value, 'aria-label': label })
    const copy = async () => {
      field.select()
      try {
        await navigator.clipboard.writeText(value)
        told.textContent = 'The link is copied.'
      } catch {
        told.textContent = 'The link is selected, for you to copy.'
      }
    }
    const row = make('div', { class: 'row' }, field, button('Copy', copy, { 'aria-label': `Copy: ${label}` }))
    return make('div', { class: 'field' }, make('span', {}, label), row)
  }
  return dialog(
    'Share',
    moves.length > 0 && link('Link to the game', game),
    link('Link to the position', { game: fen }),
    told,
    make(
      'div',
      { class: 'actions' },
      button('Save the record', () => download('konane.pgn', 'text/plain', record)),
      button('Save a diagram', () => download('konane.svg', 'image/svg+xml', diagram(state))),
      make('button', { class: 'primary' }, 'Done'),
    ),
  )
}

/**
 * The position and the move that led to it, above a line that says whose turn it is.
 * @param {State} state
 */
function diagram(state) {
  const board = new Board()
  board.draw(state.fen, lastMove(state))
  board.addCaption(`${capital(state.turn)} ${state.winner ? 'has no move' : 'to move'}`)
  // Only a drawing in the page has looks.
  document.body.append(board.element)
  const text = selfContained(board.element)
  board.element.remove()
  return text
}

/**
 * A drawing with its looks as plain attributes, which every program that reads SVG knows.
 * @param {SVGElement} drawing
 */
function selfContained(drawing) {
  const copy = /** @type {SVGElement} */ (drawing.cloneNode(true))
  const [originals, copies] = [drawing, copy].map((root) => [root, ...root.querySelectorAll('*')])
  originals?.forEach((original, index) => {
    const [style, element] = [getComputedStyle(original), copies?.[index]]
    if (style.display === 'none' && original.tagName === 'g') element?.remove()
    const names = original.childElementCount ? [] : [...PAINT, ...(original.tagName === 'text' ? TEXT : [])]
    for (const name of [...names, 'opacity']) {
      element?.setAttribute(name, style.getPropertyValue(name).replace(/url\(".*#(.*)"\)/, 'url(#$1)'))
    }
    for (const name of ['style', 'class', 'aria-hidden']) element?.removeAttribute(name)
  })
  return new XMLSerializer().serializeToString(copy)
}
