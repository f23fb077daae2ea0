// The konane engine for browsers and Node. konane.d.ts describes it.

import { download } from './download.js'
import { startWorker } from './host.js'
import { Signal } from './signal.js'

export class RefusedError extends Error {
  name = 'RefusedError'
}

export class DownloadError extends RefusedError {
  name = 'DownloadError'
}

export class DiedError extends Error {
  name = 'DiedError'
}

/**
 * @typedef {object} Request
 * @property {(text: string) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {(line: string) => void} [onInfo]
 * @property {(share: number) => void} [onDownload]
 */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled

/** @type {typeof import('./konane.d.ts').start} */
export async function start() {
  // Streaming would need the host to know the type of a .wasm file.
  compiled ??= download('konane.wasm').then((bytes) => WebAssembly.compile(bytes))
  const module = await compiled.catch((error) => {
    compiled = undefined
    throw new DiedError(`cannot load the engine: ${error.message}`)
  })
  const engine = new Engine()
  await engine.connect(module)
  return engine
}

class Engine {
  /** @type {import('./host.js').Thread | undefined} */
  #worker
  /** @type {Request[]} */
  #waiting = []
  /** @type {DiedError | undefined} */
  #death
  /** Ends the searches of the commands since it was last raised. */
  #stop = new Signal()
  /** @type {Signal | undefined} Ends the latest command, if that is a live analysis. */
  #live

  /** @param {WebAssembly.Module} module */
  async connect(module) {
    this.#worker = await startWorker(
      (message) => this.#receive(message),
      (cause) => this.#die(`the engine failed: ${cause}`),
    )
    this.#worker.post({ module })
    await this.send('name')
  }

  /** @type {import('./konane.d.ts').Engine['send']} */
  async send(command, onInfo, onDownload) {
    const line = command.replace(/\r?\n$/, '')
    if (/[\r\n]/.test(line)) throw new TypeError('send takes one line')
    if (this.#death) throw this.#death
    const name = /^[\s\d]*(#\s*interrupt\s*$|[^\s#]*)/i.exec(line)?.[1]?.toLowerCase() ?? ''
    if (name === 'ugi' || name === 'uci') throw new RefusedError('unknown command: this module has no UGI')
    // A blank line or a comment has no reply, and ends no analysis.
    if (!/^\s*[^\s#]/.test(line) && !name) return ''
    this.#raise(this.#live)
    this.#live = name === 'analyze-live' ? new Signal() : undefined
    if (name === 'stop' || name.startsWith('#')) {
      this.#raise(this.#stop)
      this.#stop = new Signal()
    }
    const reply = await new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject, onInfo, onDownload })
      this.#worker?.keepAlive(true)
      this.#worker?.post({ line, signal: (this.#live ?? this.#stop).handle })
    })
    if (name === 'quit') this.close()
    return reply
  }

  close() {
    this.#die('the engine was closed')
  }

  /** @param {Signal | undefined} signal */
  #raise(signal) {
    signal?.raise((raised) => this.#worker?.post({ raised }))
  }

  /** @param {import('./worker.js').Report} message */
  #receive(message) {
    if ('failure' in message) return this.#die(`the engine failed: ${message.failure}`)
    if ('info' in message) return this.#waiting[0]?.onInfo?.(message.info)
    if ('missing' in message) return this.#supply(message.missing)
    const request = this.#finish()
    const text = message.reply.replace(/^[=?]\d* ?\n?/, '').trimEnd()
    if (message.reply.startsWith('?')) request?.reject(new RefusedError(text))
    else request?.resolve(text)
  }

  /**
   * The worker waits for this answer, and then repeats its command or drops it.
   * @param {string} name
   */
  async #supply(name) {
    const file = await download(name, (share) => this.#waiting[0]?.onDownload?.(share)).catch((error) => {
      this.#finish()?.reject(new DownloadError(`cannot download ${name}: ${error.message}`))
    })
    this.#worker?.post({ file: file ?? null })
  }

  /** Takes the request that has been served. An idle engine does not keep Node from exiting. */
  #finish() {
    this.#worker?.keepAlive(this.#waiting.length > 1)
    return this.#waiting.shift()
  }

  /** @param {string} cause */
  #die(cause) {
    if (this.#death) return
    this.#death = new DiedError(cause)
    for (const signal of [this.#stop, this.#live]) this.#raise(signal)
    this.#worker?.end()
    for (const request of this.#waiting.splice(0)) request.reject(this.#death)
  }
}
