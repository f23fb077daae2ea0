// Runs the WebAssembly engine, one command at a time. src/web.rs and src/platform/web.rs are its other half.
// host.js starts it from its text, so it can import nothing.

/**
 * @typedef {{line: string, signal: import('./signal.js').Handle}} Command
 * @typedef {{module: WebAssembly.Module} | {raised: number} | {file: ArrayBuffer | null} | Command} Order
 * @typedef {{reply: string} | {info: string} | {missing: string} | {failure: string}} Report
 * @typedef {{memory: WebAssembly.Memory, reserve: (bytes: number) => number, answer: () => unknown}} Exports
 */

/** @type {Set<number>} The signals that have come as messages. */
const raised = new Set()
/** @type {Map<string, ArrayBuffer>} Downloads that the engine has yet to take. */
const files = new Map()
/** @type {WebAssembly.Module} */
let compiled
/** @type {Exports} */
let engine
/** @type {import('./signal.js').Handle} */
let signal
/** @type {(file: ArrayBuffer | null) => void} */
let onFile
/** What the current command has printed, and the file that it lacked. */
let outcome = { reply: '', missing: '' }
let queue = Promise.resolve()

self.onmessage = (/** @type {MessageEvent<Order>} */ { data }) => {
  if ('module' in data) compiled = data.module
  else if ('raised' in data) raised.add(data.raised)
  else if ('file' in data) onFile(data.file)
  else queue = queue.then(() => serve(data)).catch((error) => report({ failure: error.message }))
}

/** @param {Report} message */
function report(message) {
  self.postMessage(message)
}

/**
 * A command that lacks a file is refused, which changes nothing. It is repeated once the file has come.
 * @param {Command} command
 * @returns {Promise<void>}
 */
async function serve(command) {
  signal = command.signal
  engine ??= await instantiate()
  const line = new TextEncoder().encode(command.line)
  bytesAt(engine.reserve(line.length), line.length).set(line)
  outcome = { reply: '', missing: '' }
  await engine.answer()
  const { reply, missing } = outcome
  if (!(missing && reply.startsWith('?'))) return report({ reply })
  const file = await new Promise((resolve) => {
    onFile = resolve
    report({ missing })
  })
  if (!file) return
  files.set(missing, file)
  return serve(command)
}

/** @returns {Promise<Exports>} */
async function instantiate() {
  // TypeScript does not know these two yet.
  const { Suspending, promising } = /** @type {any} */ (WebAssembly)
  const suspends = typeof signal === 'number'
  /** @type {Record<string, (...numbers: [number, number, number, number]) => unknown>} */
  const host = {
    now: () => performance.now(),
    is_stopped: suspends ? new Suspending(isRaised) : isRaised,
    print(at, length) {
      const text = textAt(at, length)
      if (text.startsWith('info ')) for (const info of text.split('\n')) report({ info })
      else outcome.reply += text
    },
    load(nameAt, nameLength, at, length) {
      const name = textAt(nameAt, nameLength)
      const file = files.get(name)
      if (file) bytesAt(at, length).set(new Uint8Array(file))
      else outcome.missing = name
      return files.delete(name)
    },
    fail(at, length) {
      throw new Error(textAt(at, length))
    },
  }
  const exports = /** @type {Exports} */ ((await WebAssembly.instantiate(compiled, { host })).exports)
  return suspends ? { ...exports, answer: promising(exports.answer) } : exports
}

/** Whether the current command is to stop, in each of the three ways of signal.js. */
function isRaised() {
  const handle = signal
  if (typeof handle === 'number') return receiveMessages().then(() => raised.has(handle))
  if (typeof handle !== 'string') return Atomics.load(handle, 0) === 1
  try {
    const request = new XMLHttpRequest()
    request.open('GET', handle, false)
    request.send()
    return request.status !== 200
  } catch {
    return true
  }
}

/** One turn of the event loop. A timer would be slowed down to 4 ms. */
function receiveMessages() {
  const { port1, port2 } = new MessageChannel()
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close())
    port2.postMessage(null)
  })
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
