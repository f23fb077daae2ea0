// The rules. Their words and the positions of their diagrams are in index.html.

import { stopsOf } from './aim.js'
import { TouchBoard } from './touch-board.js'

export function showRules() {
  const rules = document.getElementById('rules')
  if (!(rules instanceof HTMLDialogElement)) return
  for (const diagram of rules.querySelectorAll('[data-fen]:empty')) {
    const list = (/** @type {string} */ name) => diagram.getAttribute(`data-${name}`)?.split(' ') ?? []
    const marks = { path: list('last').flatMap(stopsOf), captures: list('taken'), arrows: list('arrows').map(stopsOf) }
    const board = new TouchBoard()
    board.show(list('fen').join(' '), marks, list('legal'))
    board.select(list('selected')[0])
    diagram.append(board.element)
  }
  rules.showModal()
}
