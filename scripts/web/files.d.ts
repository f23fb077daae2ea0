// scripts/build-web writes files.js, and the first lines of service-worker.js.

/** The text of worker.js. */
export const WORKER: string

/** The WebAssembly module, the weights and the books, by name. */
export const FILES: Record<string, { size: number; url: () => URL }>

/** A build of the site. */
export interface Release {
  name: string
  /** The SHA-256 of each file, by its path. */
  digests: Record<string, string>
  /** The files that are kept only once a board has needed them. */
  onDemand: string[]
}

declare global {
  const RELEASE: Release
}
