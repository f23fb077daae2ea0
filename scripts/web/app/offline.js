// The page's side of service-worker.js.

import { start } from '../konane.js'
import { notify } from './dom.js'
import { sizeOf } from './fen.js'

/** @type {Set<string>} The sizes that this tab has shown. */
const sizes = new Set()
/** @type {Promise<unknown> | undefined} */
let controlled

/**
 * Keeps the page, and all that the engine may need on this board, for use with no network. Nothing is asked for
 * before the first board is ready, so as not to delay it.
 * @param {string} fen
 */
export function keepBoard(fen) {
  const size = sizeOf(fen)
  // Browsers have service workers only on HTTPS and on loopback.
  if (sizes.has(size) || !navigator.serviceWorker) return
  sizes.add(size)
  keep(size)
}

/** @param {string} size */
async function keep(size) {
  controlled ??= register()
  try {
    await controlled
    // The solver needs every file of a board, and the service worker keeps what passes it.
    const engine = await start()
    const replies = ['setoption Hash 1', `newgame ${size}`, 'solve 1'].map((command) => engine.send(command))
    await Promise.all(replies).finally(() => engine.close())
  } catch {
    // Nobody has asked for this. A hint that lacks a file says so itself.
    addEventListener('online', () => keep(size), { once: true })
  }
}

async function register() {
  const workers = navigator.serviceWorker
  if (!workers.controller) {
    const claimed = new Promise((resolve) => workers.addEventListener('controllerchange', resolve))
    const install = () => workers.register('service-worker.js').catch(() => {})
    addEventListener('online', install)
    install()
    await claimed
  }
  workers.onmessage = () => notify('A new version is ready. Reload the page to use it.', 'release')
  workers.controller?.postMessage('started')
  workers.ready.then((registration) => registration.update()).catch(() => {})
}
