// The page's questions to the engine. Each brings its whole game along, so a worker that dies can be replaced
// without anyone noticing.

import { keepBoard } from './offline.js'
import { PATIENCE_MS, Supervisor } from './supervisor.js'

/** @import { Explanation, Opponent, Place, Puzzle, Review, Side, State } from './types.js' */

// Two engines, so that the board answers a tap while the other one thinks.
const rules = new Supervisor(PATIENCE_MS.rules)
const thinker = new Supervisor(PATIENCE_MS.search)

export function cancelThinking() {
  thinker.cancel()
}

/** @param {Place} place */
function reach({ record, ply, moves = [] }) {
  const goTo = ply === undefined ? [] : [`goto ${ply}`]
  return [`setrecord ${JSON.stringify(record)}`, ...goTo, ...moves.map((move) => `play ${move}`)]
}

/**
 * @param {string[]} commands
 * @param {(line: string) => void} [onInfo]
 */
async function thought(commands, onInfo) {
  return (await thinker.ask(commands, onInfo)).at(-1) ?? ''
}

/**
 * The state at a place, and the whole game as a record.
 * @param {Place} place
 * @param {string[]} [commands] What to do there first.
 * @returns {Promise<State & {record: string}>}
 */
export async function look(place, commands = []) {
  const [state = '', record = ''] = (await rules.ask([...reach(place), ...commands, 'state', 'getrecord'])).slice(-2)
  keepBoard(JSON.parse(state).fen)
  return { ...JSON.parse(state), record: JSON.parse(record) }
}

/**
 * The variations of a record.
 * @param {string} record
 * @returns {Promise<import('./side-lines.js').SideLine[]>}
 */
export async function sideLines(record) {
  return JSON.parse((await rules.ask([...reach({ record }), 'variations'])).at(-1) ?? '')
}

/**
 * One game of a file, as a record. The engine finds the encoding.
 * @param {Uint8Array} bytes
 * @param {{number: number, size?: string, turn?: string}} wanted The size and the turn apply where it names none.
 * @returns {Promise<{record: string, warning: string}>}
 */
export async function readGame(bytes, { number, size, turn }) {
  const hex = Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')
  const words = ['setrecord', hex ? `hex ${hex}` : '""', number, size && `size ${size}`, turn && `turn ${turn}`]
  const [warning = '', record = ''] = await rules.ask([words.filter(Boolean).join(' '), 'getrecord'])
  return { record: JSON.parse(record), warning }
}

/**
 * The engine's move.
 * @param {Place} place
 * @param {Exclude<Opponent, {kind: 'person'}>} opponent
 * @param {number} seed
 */
export async function reply(place, opponent, seed) {
  const strength = opponent.kind === 'ladder' ? `depth ${opponent.depth}` : `level ${opponent.level}`
  return (await thought([`setoption Seed ${seed}`, ...reach(place), `hint ${strength}`])).replace(/ .*/, '')
}

/**
 * What the coach says of the best move, or of one that is tried in a puzzle.
 * @param {Place} place
 * @param {string} [attempt]
 * @returns {Promise<Explanation>}
 */
export async function explain(place, attempt) {
  return JSON.parse(await thought([...reach(place), attempt ? `attempt ${attempt}` : 'explain']))
}

/**
 * @param {string} record
 * @param {Side} [player] The side that is "you".
 * @param {(judged: number) => void} [onProgress]
 * @returns {Promise<Review>}
 */
export async function judge(record, player, onProgress) {
  const commands = [...reach({ record }), `review-live ${player ?? ''}`]
  const reply = await thought(commands, (info) => onProgress?.(Number(info.split(' ')[2])))
  if (!reply) throw new Error('the review was cut short')
  return JSON.parse(reply)
}

/**
 * @param {string} size
 * @param {number} seed
 * @param {number} grade
 * @returns {Promise<Puzzle>}
 */
export async function puzzle(size, seed, grade) {
  return JSON.parse(await thought([`setoption Size ${size}`, `setoption Seed ${seed}`, `puzzle ${grade}`]))
}

/**
 * Streams the `info` lines of a live analysis until it is cancelled or complete.
 * @param {Place} place
 * @param {number} lines
 * @param {(line: string) => void} onInfo
 */
export function analyse(place, lines, onInfo) {
  return thinker.ask([...reach(place), `analyze-live ${lines}`], onInfo)
}
