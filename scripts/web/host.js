// All that differs between a browser and Node.

/**
 * @typedef {object} Thread
 * @property {(message: import('./worker.js').Order) => void} post
 * @property {(isBusy: boolean) => void} keepAlive
 * @property {() => void} end
 */

const IS_NODE = import.meta.url.startsWith('file:') && 'process' in globalThis

/**
 * The name is not spelled out in the `import`, so that bundlers leave it alone.
 * @param {string} name
 */
function nodeModule(name) {
  return import(/* webpackIgnore: true */ /* @vite-ignore */ `node:${name}`)
}

/** @param {URL} url */
export async function compile(url) {
  if (IS_NODE) return WebAssembly.compile((await nodeModule('fs')).readFileSync(url))
  const response = await fetch(url)
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`)
  // Streaming would need the host to know the type of a .wasm file.
  return WebAssembly.compile(await response.arrayBuffer())
}

/**
 * @param {(message: import('./worker.js').Report) => void} onMessage
 * @param {(cause: string) => void} onFailure
 * @returns {Promise<Thread>}
 */
export async function startWorker(onMessage, onFailure) {
  if (IS_NODE) {
    // Flags such as --input-type would keep a worker from starting.
    const worker = new (await nodeModule('worker_threads')).Worker(new URL('./worker.js', import.meta.url), {
      execArgv: [],
    })
    worker.on('message', onMessage)
    worker.on('error', (/** @type {Error} */ error) => onFailure(error.message))
    worker.on('exit', () => onFailure('its worker ended'))
    return {
      post: (message) => worker.postMessage(message),
      keepAlive: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
      end: () => worker.terminate(),
    }
  }
  const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' })
  worker.onmessage = (event) => onMessage(event.data)
  worker.onerror = (event) => {
    event.preventDefault()
    onFailure(event.message ?? 'its worker did not start')
  }
  return { post: (message) => worker.postMessage(message), keepAlive: () => {}, end: () => worker.terminate() }
}

/**
 * The worker's side: its port, and a way to read a file in the middle of a search.
 * @returns {Promise<{port: Pick<MessagePort, 'onmessage' | 'postMessage'>, read: (url: URL) => Uint8Array}>}
 */
export async function joinAsWorker() {
  if (IS_NODE) {
    return { port: (await nodeModule('worker_threads')).parentPort, read: (await nodeModule('fs')).readFileSync }
  }
  return { port: /** @type {any} */ (globalThis), read: download }
}

/** @param {URL} url */
function download(url) {
  const request = new XMLHttpRequest()
  request.open('GET', url, false)
  request.responseType = 'arraybuffer'
  request.send()
  if (request.status !== 200) throw new Error(`${url} gave status ${request.status}`)
  return new Uint8Array(request.response)
}
