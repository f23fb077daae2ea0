// A position or a game as a link, a record or a diagram.

import { button, dialog, make } from './dom.js'
import { address } from './stage.js'

const PAINT = ['fill', 'stroke', 'stroke-width', 'stroke-linecap', 'stroke-linejoin', 'stroke-dasharray', 'stop-color']
const TEXT = ['font-family', 'text-anchor', 'dominant-baseline']

/**
 * @param {import('./types.js').State & {record: string}} state
 * @param {SVGElement} drawing
 */
export function share({ record, fen, moves, ply }, drawing) {
  const told = make('p', { class: 'detail', role: 'status' })
  const link = (/** @type {string} */ label, /** @type {Record<string, string>} */ parameters) => {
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
    moves.length > 0 && link('Link to the game', { game: record.trim(), ply: String(ply) }),
    link('Link to the position', { game: fen }),
    told,
    make(
      'div',
      { class: 'actions' },
      button('Save the record', () => download('konane.pgn', 'text/plain', record)),
      button('Save a diagram', () => download('konane.svg', 'image/svg+xml', diagram(drawing))),
      make('button', { class: 'primary' }, 'Done'),
    ),
  )
}

/**
 * The drawing with its looks as plain attributes, which every program that reads SVG knows.
 * @param {SVGElement} drawing
 */
function diagram(drawing) {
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

/**
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }))
  make('a', { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
