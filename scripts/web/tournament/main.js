// The page of a tournament: the list of its games, and which of them is on the board. The address after `#` holds
// all that is chosen, so that a link or a reload shows the same.

import { byId, choice, make, markCurrent, playerLabel } from './dom.js'
import { Viewer } from './viewer.js'

/** @import { Game } from './games.js' */

const PAGE_LENGTH = 50
/** How long a page whose match is under way must be left alone before it loads itself again. */
const RELOAD_MS = 15_000

/** @type {{ names: string[], games: Game[] }} */
const { names, games } = JSON.parse(byId('data', HTMLScriptElement).text)
const filters = { engine: byId('engine', HTMLSelectElement), opponent: byId('opponent', HTMLSelectElement) }
const onlyForfeits = byId('forfeits', HTMLInputElement)
const list = byId('list', HTMLElement)
const viewer = new Viewer(writeAddress)

/** The games that pass the filters, each with its number. @type {[number, Game][]} */
let listed = []
let firstListed = 0
let shown = -1

/**
 * Lists the games that pass the filters, and shows the `wanted` one if it is among them, or else the first.
 * @param {number} [wanted]
 * @param {number} [ply]
 */
function applyFilters(wanted, ply) {
  const players = Object.values(filters).flatMap((select) => (select.value ? [Number(select.value)] : []))
  listed = [...games.entries()].filter(
    ([, game]) => players.every((player) => game.players.includes(player)) && (game.end || !onlyForfeits.checked),
  )
  const place = Math.max(
    0,
    listed.findIndex(([number]) => number === wanted),
  )
  showPage(place - (place % PAGE_LENGTH))
  showGame(listed[place]?.[0] ?? -1, ply)
}

/** @param {number} first */
function showPage(first) {
  firstListed = first
  const page = listed.slice(first, first + PAGE_LENGTH)
  list.replaceChildren(...page.map(([number, game]) => listItem(number, game)))
  list.scrollTop = 0
  byId('range', HTMLElement).textContent = page.length
    ? `${first + 1}–${first + page.length} of ${listed.length}`
    : 'No games'
  byId('earlier', HTMLButtonElement).disabled = first === 0
  byId('later', HTMLButtonElement).disabled = first + PAGE_LENGTH >= listed.length
  markShown()
}

/**
 * @param {number} number
 * @param {Game} game
 */
function listItem(number, game) {
  const choose = () => {
    showGame(number)
    writeAddress()
    byId('board', HTMLElement).scrollIntoView({ block: 'nearest' })
  }
  const players = game.players.map((player, side) => playerLabel(names[player] ?? '', side, side === game.winner))
  const result = make('span', 'score', game.winner === 0 ? '1–0 ' : '0–1 ', make('small', 'fault', game.end ?? ''))
  return choice(choose, make('small', '', String(number + 1)), ...players, result)
}

/**
 * @param {number} number
 * @param {number} [ply] By default, the end of the opening.
 */
function showGame(number, ply) {
  const game = games[number]
  shown = number
  byId('viewer', HTMLElement).hidden = !game
  if (game) viewer.show(game, names, ply ?? game.opening)
  markShown()
}

function markShown() {
  markCurrent(list, listed.findIndex(([number]) => number === shown) - firstListed)
}

function readAddress() {
  const chosen = new URLSearchParams(location.hash.slice(1))
  const count = (/** @type {string} */ key) =>
    /^\d+$/.test(chosen.get(key) ?? '') ? Number(chosen.get(key)) : undefined
  for (const [key, select] of Object.entries(filters)) {
    select.value = String(count(key))
    if (select.selectedIndex < 0) select.selectedIndex = 0
  }
  onlyForfeits.checked = chosen.has('forfeits')
  applyFilters((count('game') ?? 0) - 1, count('ply'))
}

function writeAddress() {
  const chosen = new URLSearchParams()
  for (const [key, select] of Object.entries(filters)) if (select.value) chosen.set(key, select.value)
  if (onlyForfeits.checked) chosen.set('forfeits', 'only')
  if (shown >= 0) {
    chosen.set('game', String(shown + 1))
    chosen.set('ply', String(viewer.ply))
  }
  history.replaceState(null, '', `#${chosen}`)
}

function reloadWhenLeftAlone() {
  let timer = 0
  const restart = () => {
    clearTimeout(timer)
    timer = setTimeout(() => location.reload(), RELOAD_MS)
  }
  for (const kind of ['pointerdown', 'pointermove', 'keydown', 'wheel']) addEventListener(kind, restart)
  restart()
}

const byName = [...names.entries()].sort(([, one], [, other]) => one.localeCompare(other))
for (const select of Object.values(filters)) {
  select.append(new Option('any', ''), ...byName.map(([index, name]) => new Option(name, String(index))))
}
for (const control of [...Object.values(filters), onlyForfeits]) {
  control.addEventListener('change', () => {
    applyFilters()
    writeAddress()
  })
}
byId('earlier', HTMLElement).addEventListener('click', () => showPage(firstListed - PAGE_LENGTH))
byId('later', HTMLElement).addEventListener('click', () => showPage(firstListed + PAGE_LENGTH))
addEventListener('hashchange', () => {
  readAddress()
  // The address now names the game too, so the same link works a second time.
  writeAddress()
  byId('games', HTMLElement).scrollIntoView()
  byId('games', HTMLElement).focus({ preventScroll: true })
})
readAddress()
if ('running' in document.body.dataset) reloadWhenLeftAlone()
