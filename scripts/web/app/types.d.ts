// The engine's replies, as protocol.md and docs/coach.md give them, and what the page stores.

export type Side = 'dark' | 'light'

export interface State {
  fen: string
  turn: Side
  winner: Side | null
  legal: string[]
  move_counts: Record<Side, number>
  start: string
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

export type Mode = 'streak' | 'level' | 'two'

/** Each board and colour has a streak of its own. */
export interface Ladder {
  size: string
  /** The player's. */
  side: Side
}

export interface Game extends Ladder {
  id: string
  /** When it last changed, in milliseconds since 1970. */
  time: number
  opponent: Opponent
  /** Whether it is one of the streak. */
  counts: boolean
  seed: number
  record: string
  /** These two repeat the record, so that the list needs no engine. */
  plies: number
  result: State['result']
}

export interface Standing {
  streak: number
  best: number
  /** The id of each game that has raised or ended the streak, which tells an import what is news. */
  settled: string[]
}

/** What the player last asked for. A ladder's depth follows from the streak. */
export interface Setup extends Ladder {
  mode: Mode
  level: number
}

export interface Saved {
  version: 2
  setup: Setup
  /** The player's own: the last on which they chose to play the streak. */
  ladder: Ladder
  /** By size and side, as in `6x6 dark`. */
  ladders: Record<string, Standing>
  /** The latest first. */
  games: Game[]
  /** `counted` has the FEN of each puzzle that is in the score. */
  puzzles: { size: string; grade: number; solved: number; tried: number; counted: string[] }
}

export interface SavedVersion1 extends Pick<Saved, 'setup'> {
  ladders: Record<string, Omit<Standing, 'settled'>>
  /** The unfinished game of each ladder, and of `level` and `two`. */
  games: Record<string, Omit<Game, 'time' | 'record' | 'plies' | 'result'> & { moves: string[] }>
  /** `side` is null for two people. */
  finished: { record: string; side: Side | null }[]
  puzzles: Omit<Saved['puzzles'], 'counted'>
}
