/** One engine, in a worker of its own. Commands are those of the native protocol, and are served in turn. */
export interface Engine {
  /**
   * Sends one command, and resolves to the text after `=`. A `?` reply rejects with a `RefusedError`.
   * `stop` ends the searches of all earlier commands at once.
   *
   * `analyze-live` passes each of its `info` lines to `onInfo`. It resolves when the next command ends it, or when
   * there is no more to find.
   *
   * A search first downloads the weights and the book that it lacks, and `stop` waits for that. `onDownload` hears
   * how much of each file has come, from 0 to 1.
   */
  send(command: string, onInfo?: (line: string) => void, onDownload?: (share: number) => void): Promise<string>
  /** Ends the worker at once. Commands that wait, and any later ones, reject with a `DiedError`. */
  close(): void
}

/** The engine answered with `?`, and changed nothing. The message is its reason. */
export class RefusedError extends Error {}

/** A download failed, or stood still for 15 seconds. Nothing has changed, and the command can be sent again. */
export class DownloadError extends RefusedError {}

/** The engine could not start, has failed or was closed. `start` makes another. */
export class DiedError extends Error {}

export function start(): Promise<Engine>
