// What the page remembers, in one entry of local storage that all tabs share.

import { notify } from './dom.js'
import { fresh, parse } from './saved.js'

/** @import { Saved } from './types.js' */

const KEY = 'konane'

/** @type {Saved | undefined} Takes the place of storage that cannot be used. */
let inMemory
let hasAskedToKeep = false

/** @param {string} reason */
function doWithout(reason, saved = fresh()) {
  notify(`${reason} You can play, but new games are gone once you leave, unless you export them under Games.`)
  inMemory = saved
  return structuredClone(saved)
}

/** @returns {Saved} */
export function read() {
  if (inMemory) return structuredClone(inMemory)
  try {
    const text = localStorage.getItem(KEY)
    const saved = text === null ? fresh() : parse(text)
    if (saved === 'newer') return doWithout('Your saved games are from a newer version of this page.')
    if (saved !== 'damaged') return saved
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
    // Some browsers ask the player, so this waits until there is something to lose.
    if (!hasAskedToKeep && saved.games.some((game) => game.plies)) {
      hasAskedToKeep = true
      navigator.storage?.persist()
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
