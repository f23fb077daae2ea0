// Tells a worker that is deep in a search to stop. It receives no message until it returns to its event loop, so
// there are three ways, of which the first that the platform has is used:
//
// 1. Shared memory, which Node has, and a page only with special headers.
// 2. A message, where WebAssembly can be suspended so that the worker receives it.
// 3. A blob's URL, which the worker requests again and again until it has been revoked. That works in any browser,
//    but the failed request shows in the console.
//
// `isRaised` in worker.js is the other side.

/** @typedef {Int32Array | number | string} Handle What the worker is given, in each of the three ways. */

const CAN_SUSPEND = 'Suspending' in WebAssembly

export class Signal {
  static #count = 0
  /** @type {Handle} */
  handle

  constructor() {
    if (typeof SharedArrayBuffer === 'function') this.handle = new Int32Array(new SharedArrayBuffer(4))
    else this.handle = CAN_SUSPEND ? Signal.#count++ : URL.createObjectURL(new Blob())
  }

  /** @param {(handle: number) => void} post Sends the message of the second way. */
  raise(post) {
    if (typeof this.handle === 'number') post(this.handle)
    else if (typeof this.handle === 'string') URL.revokeObjectURL(this.handle)
    else Atomics.store(this.handle, 0, 1)
  }
}
