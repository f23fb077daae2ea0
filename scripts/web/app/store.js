// What the page remembers, in one entry of local storage that all tabs share.

import { notify } from './dom.js'
import { merged } from './merging.js'
import { fresh, parse } from './saved.js'

/** @import { Saved } from './types.js' */

const KEY = 'konane'

/** @type {{saved: Saved, over: string | null} | undefined} What could not be written, and the entry at that time. */
let unsaved
/** The entry cannot be read, or is another release's, and must not be written. */
let isClosed = false
let hasAskedToKeep = false

/** @param {string} reason */
function warn(reason) {
  notify(`${reason} You can play, but new games are gone once you leave, unless you export them under Games.`, KEY)
}

/** @param {string} reason */
function doWithout(reason) {
  warn(reason)
  isClosed = true
  return read()
}

/** @returns {Saved} */
export function read() {
  if (isClosed) return structuredClone(unsaved?.saved ?? fresh())
  try {
    const text = localStorage.getItem(KEY)
    if (unsaved?.over === text) return structuredClone(unsaved.saved)
    const saved = text === null ? fresh() : parse(text)
    if (saved === 'newer') return doWithout('Your saved games are from a newer version of this page.')
    // Another tab may have saved while this one could not.
    if (saved !== 'damaged') return unsaved ? merged(structuredClone(unsaved.saved), saved) : saved
    localStorage.setItem(`${KEY}-damaged-${Date.now()}`, String(text))
    localStorage.removeItem(KEY)
    notify("Your saved games could not be read. A copy was set aside in this browser's storage.", 'damage')
    return read()
  } catch {
    return doWithout('This browser does not let the page save.')
  }
}

/** @param {Saved} saved */
function write(saved) {
  if (isClosed) {
    unsaved = { saved, over: null }
    return
  }
  try {
    localStorage.setItem(KEY, JSON.stringify(saved))
    unsaved = undefined
    notify('', KEY)
  } catch {
    unsaved = { saved, over: localStorage.getItem(KEY) }
    warn("This browser's storage is full, until you delete some games.")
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
    write(saved)
    // Some browsers ask the player, so this waits until there is something to lose.
    if (!hasAskedToKeep && saved.games.some((game) => game.plies)) {
      hasAskedToKeep = true
      navigator.storage?.persist()
    }
    return result
  }
  // Only a page from a secure address has locks, and a browser that blocks storage refuses them.
  read()
  return navigator.locks && !isClosed ? navigator.locks.request(KEY, step) : step()
}

/**
 * Calls `listener` when another tab has saved.
 * @param {() => void} listener
 * @param {AbortSignal} signal
 */
export function watch(listener, signal) {
  addEventListener('storage', (event) => event.key === KEY && listener(), { signal })
}
