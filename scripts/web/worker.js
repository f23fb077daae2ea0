// Runs the WebAssembly engine, one command at a time. src/web.rs and src/platform/web.rs are its other half.

import { joinAsWorker } from './host.js'
import { isRaised } from './signal.js'

/**
 * @typedef {{line: string, signal: import('./signal.js').Handle}} Command
 * @typedef {{module: WebAssembly.Module} | {raised: number} | Command} Order
 * @typedef {{reply: string} | {info: string} | {failure: string}} Report
 * @typedef {{memory: WebAssembly.Memory, reserve: (bytes: number) => number, answer: () => unknown}} Exports
 */

/** @type {Set<number>} */
const raised = new Set()
/** @type {WebAssembly.Module} */
let module
/** @type {Exports} */
let engine
/** @type {import('./signal.js').Handle} */
let signal
let reply = ''
let queue = Promise.resolve()

joinAsWorker().then(({ port, read }) => {
  const report = (/** @type {Report} */ message) => port.postMessage(message)
  port.onmessage = (/** @type {MessageEvent<Order>} */ { data }) => {
    if ('module' in data) module = data.module
    else if ('raised' in data) raised.add(data.raised)
    else queue = queue.then(() => serve(data, report, read)).catch((error) => report({ failure: error.message }))
  }
})

/**
 * @param {Command} command
 * @param {(message: Report) => void} report
 * @param {(url: URL) => Uint8Array} read
 */
async function serve(command, report, read) {
  signal = command.signal
  engine ??= await instantiate(report, read)
  const line = new TextEncoder().encode(command.line)
  bytesAt(engine.reserve(line.length), line.length).set(line)
  reply = ''
  await engine.answer()
  report({ reply })
}

/**
 * @param {(message: Report) => void} report
 * @param {(url: URL) => Uint8Array} read
 * @returns {Promise<Exports>}
 */
async function instantiate(report, read) {
  // TypeScript does not know these two yet.
  const { Suspending, promising } = /** @type {any} */ (WebAssembly)
  const suspends = typeof signal === 'number'
  const isStopped = () => isRaised(signal, raised)
  /** @type {Record<string, (...numbers: [number, number, number, number]) => unknown>} */
  const host = {
    now: () => performance.now(),
    is_stopped: suspends ? new Suspending(isStopped) : isStopped,
    print(at, length) {
      const text = textAt(at, length)
      if (text.startsWith('info ')) for (const info of text.split('\n')) report({ info })
      else reply += text
    },
    load(nameAt, nameLength, at, length) {
      const name = textAt(nameAt, nameLength)
      const file = read(new URL(`data/${name}`, import.meta.url))
      if (file.length !== length) throw new Error(`${name} is not the file that this engine was built with`)
      bytesAt(at, length).set(file)
    },
    fail(at, length) {
      throw new Error(textAt(at, length))
    },
  }
  const exports = /** @type {Exports} */ ((await WebAssembly.instantiate(module, { host })).exports)
  return suspends ? { ...exports, answer: promising(exports.answer) } : exports
}

/**
 * WebAssembly passes an address as a signed number.
 * @param {number} at
 * @param {number} length
 */
function bytesAt(at, length) {
  return new Uint8Array(engine.memory.buffer, at >>> 0, length)
}

/**
 * @param {number} at
 * @param {number} length
 */
function textAt(at, length) {
  return new TextDecoder().decode(bytesAt(at, length))
}
