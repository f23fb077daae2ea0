// scripts/build-web writes files.js.

/** The text of worker.js. */
export const WORKER: string

/** The WebAssembly module, the weights and the books, by name. */
export const FILES: Record<string, { size: number; url: () => URL }>
