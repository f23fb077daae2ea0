// All that differs between a browser and Node.
//
// The worker is started from its text. So no bundler has to find it, it may come from another origin, and a tab that
// outlives its release still has its own.

import { WORKER } from './files.js'

/**
 * @typedef {object} Thread
 * @property {(message: import('./worker.js').Order) => void} post
 * @property {(isBusy: boolean) => void} keepAlive
 * @property {() => void} end
 */

// Some bundlers give a page a `process` too, but not this.
const IS_NODE = Boolean(/** @type {any} */ (globalThis).process?.versions?.node)

/**
 * The name is not spelled out in the `import`, so that bundlers leave it alone.
 * @param {string} name
 */
function nodeModule(name) {
  return import(/* webpackIgnore: true */ /* @vite-ignore */ `node:${name}`)
}

/**
 * Node reads the files that a browser downloads.
 * @type {((url: URL) => Promise<ArrayBuffer>) | undefined}
 */
export const readLocal = IS_NODE
  ? async (url) => new Uint8Array((await nodeModule('fs')).readFileSync(url)).buffer
  : undefined

/** @type {string | undefined} */
let workerUrl

/**
 * @param {(message: import('./worker.js').Report) => void} onMessage
 * @param {(cause: string) => void} onFailure
 * @returns {Promise<Thread>}
 */
export async function startWorker(onMessage, onFailure) {
  if (IS_NODE) {
    const text = `const self = require('node:worker_threads').parentPort\n${WORKER}`
    // Flags such as --input-type would keep a worker from starting.
    const worker = new (await nodeModule('worker_threads')).Worker(text, { eval: true, execArgv: [] })
    worker.on('message', onMessage)
    worker.on('error', (/** @type {Error} */ error) => onFailure(error.message))
    worker.on('exit', () => onFailure('its worker ended'))
    return {
      post: (message) => worker.postMessage(message),
      keepAlive: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
      end: () => worker.terminate(),
    }
  }
  workerUrl ??= URL.createObjectURL(new Blob([WORKER], { type: 'text/javascript' }))
  const worker = new Worker(workerUrl)
  worker.onmessage = (event) => onMessage(event.data)
  worker.onerror = (event) => {
    event.preventDefault()
    onFailure(event.message ?? 'its worker did not start. A Content-Security-Policy must allow `worker-src blob:`')
  }
  return { post: (message) => worker.postMessage(message), keepAlive: () => {}, end: () => worker.terminate() }
}
