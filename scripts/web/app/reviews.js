// A game always gets the same review, which may take a minute, so it is kept. It is in IndexedDB, as it is many times
// the size of its game, and must not take the room of games in local storage.

import { judge } from './client.js'

/** The number is the version of a review's JSON. */
const [DATABASE, STORE] = ['konane reviews 1', 'reviews']

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcomeOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result)
    request.onerror = () => reject(request.error)
  })
}

/** @param {(store: IDBObjectStore) => IDBRequest} use */
async function withStore(use) {
  try {
    const opening = indexedDB.open(DATABASE)
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE)
    const database = await outcomeOf(opening)
    const request = use(database.transaction(STORE, 'readwrite').objectStore(STORE))
    database.close()
    return await outcomeOf(request)
  } catch {
    // Storage is off or full, which costs only time.
    return undefined
  }
}

/**
 * @param {string} record
 * @param {import('./types.js').Side | undefined} player The side that is "you".
 * @param {(judged: number) => void} onProgress It hears 0 before the coach starts, and may throw to prevent that.
 * @returns {Promise<import('./types.js').Review>}
 */
export async function review(record, player, onProgress) {
  const key = [record, player ?? '']
  const known = await withStore((store) => store.get(key))
  if (known) return known
  onProgress(0)
  const found = await judge(record, player, onProgress)
  await withStore((store) => store.put(found, key))
  return found
}
