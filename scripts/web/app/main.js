// Shows the screen that the address names.

import { leftAt, partsOf } from './addresses.js'
import { ignoreStrayTaps } from './double-tap.js'
import { showRules } from './rules.js'
import { AnalysisView } from './views/analysis.js'
import { EditorView } from './views/editor.js'
import { GamesView } from './views/games.js'
import { PlayView } from './views/play.js'
import { PuzzleView } from './views/puzzles.js'
import { ReviewView } from './views/review.js'

/** @typedef {{element: HTMLElement, close: () => void}} Screen */

/**
 * Each screen, and the entry of the menu that it belongs to.
 * @type {Map<string, {View: new (parameters: URLSearchParams) => Screen, entry: string}>}
 */
const SCREENS = new Map([
  ['play', { View: PlayView, entry: 'play' }],
  ['games', { View: GamesView, entry: 'games' }],
  ['review', { View: ReviewView, entry: 'games' }],
  ['puzzles', { View: PuzzleView, entry: 'puzzles' }],
  ['analysis', { View: AnalysisView, entry: 'analysis' }],
  ['editor', { View: EditorView, entry: 'analysis' }],
])

/** @type {Screen | undefined} */
let shown

function route() {
  const { screen, parameters } = partsOf(location.hash)
  const { View, entry } = SCREENS.get(screen) ?? { View: PlayView, entry: 'play' }
  const [main, isFirst] = [document.querySelector('main'), !shown]
  shown?.close()
  for (const dialog of document.querySelectorAll('dialog')) dialog.close()
  shown = new View(parameters)
  main?.replaceChildren(shown.element)
  if (!isFirst) main?.focus({ preventScroll: true })
  for (const link of document.querySelectorAll('nav a')) {
    link.setAttribute('aria-current', link.getAttribute('data-screen') === entry ? 'page' : 'false')
  }
}

for (const link of document.querySelectorAll('nav a')) {
  link.setAttribute('href', leftAt(link.getAttribute('data-screen') ?? ''))
}
ignoreStrayTaps()
addEventListener('hashchange', route)
document.getElementById('show-rules')?.addEventListener('click', showRules)
route()
