// The engine's replies, as protocol.md and docs/coach.md give them, and what the page stores.

export type Side = 'dark' | 'light'

export interface State {
  fen: string
  turn: Side
  winner: Side | null
  legal: string[]
  move_counts: Record<Side, number>
  moves: string[]
  ply: number
  last_captures: string[]
  result: { winner: Side; termination: string | null } | null
  tags: Record<string, string>
}

export interface Puzzle {
  fen: string
  solution: string
  grade: number
}

export interface Explanation {
  ply: number
  side: Side
  move: string
  position: string
  after: { dark_win_probability: number }
  judgement: 'forced' | 'good' | 'inaccuracy' | 'mistake' | 'good-try' | 'poor-try'
  mistake: boolean
  text: string
  better: string | null
  better_try: string | null
  refutation: string[]
  puzzle: Puzzle | null
}

export interface Review {
  start: string
  summary: string
  focus: number | null
  advice: number[]
  moves: Explanation[]
}

/** A position: any text that the engine reads as a game, a ply of it (by default the last), and moves from there. */
export interface Place {
  record: string
  ply?: number
  moves?: string[]
}

export type Opponent =
  | { kind: 'ladder'; depth: number }
  /** Level 0 is full strength. */
  | { kind: 'level'; level: number }
  | { kind: 'person' }

export interface Game {
  id: string
  size: string
  /** The player's. */
  side: Side
  opponent: Opponent
  /** Whether it is one of the streak. */
  counts: boolean
  seed: number
  moves: string[]
}

export interface Standing {
  streak: number
  best: number
}

/** What the player asked for. A ladder's depth follows from the streak. */
export interface Setup {
  mode: 'streak' | 'level' | 'two'
  size: string
  side: Side
  level: number
}

export interface Saved {
  version: 1
  setup: Setup
  /** By size and side, as in `6x6 dark`. */
  ladders: Record<string, Standing>
  /** The unfinished game of each ladder, and of `level` and `two`. */
  games: Record<string, Game>
  /** The latest first. `side` is null for two people. */
  finished: { record: string; side: Side | null }[]
  puzzles: { size: string; grade: number; solved: number; tried: number }
}
