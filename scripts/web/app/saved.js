// The format of what the page stores and exports: its checks, and its upgrade from version 1.

import { opponentNamed } from './words.js'

/** @import { Game, Ladder, Saved, SavedVersion1, Side } from './types.js' */

const VERSION = 2

/** @returns {Saved} */
export function fresh() {
  return {
    version: VERSION,
    setup: { mode: 'streak', size: '6x6', side: 'dark', level: 3 },
    ladder: { size: '6x6', side: 'dark' },
    ladders: {},
    games: [],
    puzzles: { size: '6x6', grade: 1, solved: 0, tried: 0, counted: [] },
  }
}

/** @param {Ladder} ladder */
export function keyOf({ size, side }) {
  return `${size} ${side}`
}

/** @param {string} key */
export function ladderOf(key) {
  const [size = '', side] = key.split(' ')
  return { size, side: /** @type {Side} */ (side) }
}

/**
 * @param {Saved} saved
 * @param {Ladder} ladder
 */
export function standingOn(saved, ladder) {
  return saved.ladders[keyOf(ladder)] ?? { streak: 0, best: 0, settled: [] }
}

/**
 * Whether a game is the one that a ladder waits for. Each has just one, so that starting another dodges no loss.
 * @param {Game} game
 * @param {Ladder} ladder
 */
export function isDueOn(game, ladder) {
  return game.counts && !game.result && keyOf(game) === keyOf(ladder)
}

/**
 * @param {string} text
 * @returns {Saved | 'newer' | 'damaged'}
 */
export function parse(text) {
  try {
    const stored = JSON.parse(text)
    if (stored.version > VERSION) return 'newer'
    const saved = stored.version === 1 ? upgraded(stored) : stored
    return isWhole(saved) ? saved : 'damaged'
  } catch {
    // It is no JSON, or a part is missing or of another type.
    return 'damaged'
  }
}

/** @param {unknown} number */
const isCount = (number) => Number.isSafeInteger(number) && Number(number) >= 0
/** @param {unknown} text */
const isText = (text) => typeof text === 'string'
/** @param {unknown} size */
const isSize = (size) => isText(size) && /^([1-9]|1\d|2[0-5])x([1-9]|1\d|2[0-5])$/.test(size)
/** @param {unknown} side */
const isSide = (side) => side === 'dark' || side === 'light'
/** @param {Ladder} ladder */
const isLadder = ({ size, side }) => isSize(size) && isSide(side)

/** @param {Game} game */
function isGame(game) {
  const { id, record, opponent, seed, time, plies, result } = game
  const strength = opponent.kind === 'ladder' ? opponent.depth : opponent.kind === 'level' ? opponent.level : 0
  return (
    isLadder(game) &&
    ['ladder', 'level', 'person'].includes(opponent.kind) &&
    [id, record].every(isText) &&
    [strength, seed, time, plies].every(isCount) &&
    (result === null || isSide(result.winner))
  )
}

/** @param {Saved} saved */
function isWhole({ version, setup, ladder, ladders, games, puzzles }) {
  return (
    version === VERSION &&
    ['streak', 'level', 'two'].includes(setup.mode) &&
    [setup, ladder, ...Object.keys(ladders).map(ladderOf)].every(isLadder) &&
    Object.values(ladders).every(
      ({ streak, best, settled }) => [streak, best].every(isCount) && settled.every(isText),
    ) &&
    games.every(isGame) &&
    isSize(puzzles.size) &&
    [setup.level, puzzles.grade, puzzles.solved, puzzles.tried].every(isCount) &&
    puzzles.counted.every(isText)
  )
}

/**
 * Version 1 had a seat for each unfinished game, and kept only the record of a finished one.
 * @param {SavedVersion1} old
 * @returns {Saved}
 */
function upgraded({ setup, ladders, games, finished, puzzles }) {
  const seat = setup.mode === 'streak' ? keyOf(setup) : setup.mode
  const unfinished = Object.values(games).map(({ moves, ...game }) => {
    const record = `[Size "${game.size}"] ${moves.join(' ')} *`
    return { ...game, time: Number.parseInt(game.id, 10) || 0, record, plies: moves.length, result: null }
  })
  const all = [...finished.map(upgradedGame), ...unfinished]
  // The page opens at the first game, which is the one under way or else the last to end.
  all.sort((one, two) => Number(two.id === games[seat]?.id) - Number(one.id === games[seat]?.id))
  const byBest = Object.entries(ladders).sort(([, one], [, two]) => two.streak - one.streak || two.best - one.best)
  const played = byBest[0] ? ladderOf(byBest[0][0]) : unfinished.find((game) => game.counts)
  const { size, side } = setup.mode === 'streak' ? setup : (played ?? fresh().ladder)
  return {
    version: VERSION,
    setup,
    ladder: { size, side },
    // The games that led to a standing are not known, so it stands for them.
    ladders: Object.fromEntries(byBest.map(([key, old]) => [key, { ...old, settled: [`${old.streak}/${old.best}`] }])),
    games: all,
    puzzles: { ...puzzles, counted: [] },
  }
}

/**
 * The page wrote these records itself, so their form is known.
 * @param {SavedVersion1['finished'][number]} game
 * @param {number} index
 * @param {unknown[]} all The latest first.
 * @returns {Game}
 */
function upgradedGame({ record, side }, index, all) {
  const tag = (/** @type {string} */ name) => new RegExp(`^\\[${name} "(.*)"\\]$`, 'm').exec(record)?.[1] ?? ''
  const [time, seed] = [Date.parse(`${tag('Date').replaceAll('.', '-')}T12:00`) || 0, Number(tag('Seed'))]
  const checksum = [...record].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) >>> 0, 0)
  return {
    // Games of two people have no seed, and those of two browsers must differ after an import.
    id: `${time}-${checksum}-${all.length - index}`,
    time,
    size: tag('Size'),
    side: side ?? 'dark',
    opponent: opponentNamed(tag(side === 'dark' ? 'Light' : 'Dark')) ?? { kind: 'person' },
    counts: tag('Event') === 'Streak',
    seed,
    record,
    plies: record.split('\n\n')[1]?.match(/\s[a-y]\d/g)?.length ?? 0,
    result: { winner: tag('Result') === '1-0' ? 'dark' : 'light', termination: tag('Termination') || 'normal' },
  }
}
