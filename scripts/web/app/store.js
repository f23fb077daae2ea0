// What the page remembers, in one versioned entry of local storage that all tabs share.

import { notify } from './dom.js'

/** @import { Game, Saved } from './types.js' */

const KEY = 'konane'
const VERSION = 1

/** @returns {Saved} */
function fresh() {
  return {
    version: VERSION,
    setup: { mode: 'streak', size: '6x6', side: 'dark', level: 3 },
    ladders: {},
    games: {},
    finished: [],
    puzzles: { size: '6x6', grade: 1, solved: 0, tried: 0 },
  }
}

/** @type {Saved | undefined} Takes the place of storage that cannot be used. */
let inMemory

/** @param {string} reason */
function doWithout(reason, saved = fresh()) {
  notify(`${reason} You can play, but nothing is kept after you leave.`)
  inMemory = saved
  return structuredClone(saved)
}

/** @returns {Saved} */
export function read() {
  if (inMemory) return structuredClone(inMemory)
  try {
    const text = localStorage.getItem(KEY)
    const saved = text === null ? fresh() : parse(text)
    if (saved?.version > VERSION) return doWithout('Your saved games are from a newer version of this page.')
    if (isWhole(saved)) return saved
    localStorage.setItem(`${KEY}-damaged-${Date.now()}`, String(text))
    localStorage.removeItem(KEY)
    notify("Your saved games could not be read. A copy was set aside in this browser's storage.")
    return fresh()
  } catch {
    return doWithout('This browser does not let the page save.')
  }
}

/**
 * Reads, changes and writes as one step, so that no tab overwrites another's result.
 * @template T
 * @param {(saved: Saved) => T} change
 * @returns {Promise<T>}
 */
export async function edit(change) {
  const step = () => {
    const saved = read()
    const result = change(saved)
    try {
      if (inMemory) inMemory = saved
      else localStorage.setItem(KEY, JSON.stringify(saved))
    } catch {
      doWithout("This browser's storage is full.", saved)
    }
    return result
  }
  // Only a page from a secure address has locks.
  return navigator.locks ? navigator.locks.request(KEY, step) : step()
}

/**
 * Calls `listener` when another tab has saved.
 * @param {() => void} listener
 * @param {AbortSignal} signal
 */
export function watch(listener, signal) {
  addEventListener('storage', (event) => event.key === KEY && listener(), { signal })
}

/** @param {string} text */
function parse(text) {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** @param {unknown} number */
const isCount = (number) => Number.isSafeInteger(number) && Number(number) >= 0
/** @param {unknown} size */
const isSize = (size) => /^([1-9]|1\d|2[0-5])x([1-9]|1\d|2[0-5])$/.test(String(size))
/** @param {unknown} side */
const isSide = (side) => side === 'dark' || side === 'light'

/** @param {Game} game */
function isGame({ size, side, opponent, seed, moves }) {
  const strength = opponent.kind === 'ladder' ? opponent.depth : opponent.kind === 'level' ? opponent.level : 0
  const areMoves = moves.every((move) => /^[a-y]\d+(-[a-y]\d+)*$/.test(move))
  return isSize(size) && isSide(side) && isCount(strength) && isCount(seed) && areMoves
}

/** @param {Saved} saved */
function isWhole(saved) {
  try {
    const { version, setup, ladders, games, finished, puzzles } = saved
    return (
      version === VERSION &&
      ['streak', 'level', 'two'].includes(setup.mode) &&
      isSide(setup.side) &&
      [setup.size, puzzles.size].every(isSize) &&
      [setup.level, puzzles.grade, puzzles.solved, puzzles.tried].every(isCount) &&
      Object.values(ladders).every(({ streak, best }) => isCount(streak) && isCount(best)) &&
      Object.values(games).every(isGame) &&
      finished.every(({ record }) => typeof record === 'string')
    )
  } catch {
    // A part is missing, or is of another type.
    return false
  }
}
