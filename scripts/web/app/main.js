// Shows the screen that the address names.

import { AnalysisView } from './views/analysis.js'
import { EditorView } from './views/editor.js'
import { PlayView } from './views/play.js'
import { PuzzleView } from './views/puzzles.js'
import { ReviewView } from './views/review.js'

/**
 * Each screen, and the entry of the menu that it belongs to.
 * @type {Map<string, {View: new (parameters: URLSearchParams) => import('./stage.js').Stage, entry: string}>}
 */
const SCREENS = new Map([
  ['play', { View: PlayView, entry: 'play' }],
  ['review', { View: ReviewView, entry: 'play' }],
  ['puzzles', { View: PuzzleView, entry: 'puzzles' }],
  ['analysis', { View: AnalysisView, entry: 'analysis' }],
  ['editor', { View: EditorView, entry: 'analysis' }],
])

/** @type {import('./stage.js').Stage | undefined} */
let shown

function route() {
  const [, name = '', query] = /^#?([^?]*)\??(.*)/s.exec(location.hash) ?? []
  const { View, entry } = SCREENS.get(name) ?? { View: PlayView, entry: 'play' }
  const [main, isFirst] = [document.querySelector('main'), !shown]
  shown?.close()
  for (const dialog of document.querySelectorAll('dialog')) dialog.close()
  shown = new View(new URLSearchParams(query))
  main?.replaceChildren(shown.element)
  if (!isFirst) main?.focus({ preventScroll: true })
  for (const link of document.querySelectorAll('nav a')) {
    link.setAttribute('aria-current', link.getAttribute('href') === `#${entry}` ? 'page' : 'false')
  }
}

addEventListener('hashchange', route)
document.getElementById('show-rules')?.addEventListener('click', () => {
  const rules = document.getElementById('rules')
  if (rules instanceof HTMLDialogElement) rules.showModal()
})
route()
