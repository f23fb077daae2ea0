// Gets the engine's files, and says in plain words why one did not come.

import { FILES } from './files.js'
import { readLocal } from './host.js'

/** A download may take any time, but not stand still for longer than this. */
const PATIENCE_SECONDS = 15

/** @type {Set<string>} The next try of these passes the browser's cache by, which may hold the fault or wait for it. */
const failed = new Set()

/**
 * @param {string} name
 * @param {(share: number) => void} [onProgress]
 * @returns {Promise<ArrayBuffer>}
 */
export async function download(name, onProgress) {
  const { size, url } = /** @type {(typeof FILES)[string]} */ (FILES[name])
  const cache = failed.delete(name) ? 'reload' : 'default'
  try {
    const bytes = await (readLocal?.(url()) ?? receive(url(), cache, (count) => onProgress?.(count / size)))
    // Many hosts answer any unknown address with their home page.
    if (bytes.byteLength !== size) throw new Error('something else came in its place')
    return bytes
  } catch (error) {
    failed.add(name)
    throw error
  }
}

/**
 * @param {URL} url
 * @param {RequestCache} cache
 * @param {(bytes: number) => void} onProgress
 */
async function receive(url, cache, onProgress) {
  const watchdog = new AbortController()
  /**
   * @template T
   * @param {Promise<T>} step
   */
  const watched = (step) => {
    const timer = setTimeout(() => watchdog.abort(), 1000 * PATIENCE_SECONDS)
    const explain = () => {
      throw new Error(
        watchdog.signal.aborted ? `nothing came for ${PATIENCE_SECONDS} seconds` : 'there is no connection',
      )
    }
    return step.catch(explain).finally(() => clearTimeout(timer))
  }
  const response = await watched(fetch(url, { cache, signal: watchdog.signal }))
  if (response.status === 404) throw new Error('the site does not have it, and may have been updated. Reload the page')
  if (!response.ok || !response.body) throw new Error(`the site answered with error ${response.status}`)
  const [reader, chunks] = [response.body.getReader(), /** @type {BlobPart[]} */ ([])]
  for (let count = 0; ; ) {
    onProgress(count)
    const { value } = await watched(reader.read())
    if (!value) return new Blob(chunks).arrayBuffer()
    chunks.push(value)
    count += value.length
  }
}
