// Every ladder and every game, and the file that carries them to another browser.

import { go } from '../addresses.js'
import { look } from '../client.js'
import { agrees, button, download, fill, links, make, notify } from '../dom.js'
import { reasonOf } from '../failures.js'
import { begin, playerOf } from '../games.js'
import { merged } from '../merging.js'
import { isDueOn, keyOf, ladderOf, parse, standingOn } from '../saved.js'
import { share } from '../sharing.js'
import { edit, read, watch } from '../store.js'
import { counted, ending, eventName, ladderName, sizeName, strength } from '../words.js'

/** @import { Child } from '../dom.js' */
/** @import { Game, Ladder, Saved } from '../types.js' */

/** Far more than any browser stores. */
const MOST_BYTES = 20_000_000

export class GamesView {
  #closing = new AbortController()
  element = make('div', { class: 'games' })

  constructor() {
    document.title = 'Games · Kōnane'
    watch(() => this.#show(), this.#closing.signal)
    this.#show()
  }

  close() {
    this.#closing.abort()
  }

  #show() {
    const saved = read()
    const games = saved.games.filter((game) => game.plies)
    const keys = new Set([saved.ladder, ...games.filter((game) => game.counts)].map(keyOf))
    const ladders = [...new Set([...keys, ...Object.keys(saved.ladders)])].map((key) => ladderRow(saved, ladderOf(key)))
    const rows = (/** @type {boolean} */ isOver) =>
      games.filter(({ result }) => !!result === isOver).map((game) => this.#gameRow(game))
    const file = make('input', { type: 'file', accept: '.json,application/json', hidden: '' })
    file.addEventListener('change', () => this.#import(file.files?.[0]))
    const exported = () => download('konane-games.json', 'application/json', JSON.stringify(read()))
    fill(
      this.element,
      make('h1', { class: 'unseen' }, 'Games'),
      make(
        'div',
        {},
        section('Ladders', ladders),
        make('h2', {}, 'Keep a copy'),
        make('p', { class: 'detail' }, 'Your games are only in this browser, which may delete them after a week away.'),
        make(
          'div',
          { class: 'actions' },
          button('Export', exported),
          button('Import…', () => file.click()),
          file,
        ),
      ),
      make(
        'div',
        {},
        section('Unfinished', rows(false)),
        section('Finished', rows(true)),
        !games.length && section('Games', [make('li', { class: 'detail' }, 'Every game that you start is kept here.')]),
      ),
    )
  }

  /** @param {Game} game */
  #gameRow(game) {
    const { id, record, result, opponent, plies, counts } = game
    const side = playerOf(game)
    const board = side ? `${ladderName(game)} against ${strength(opponent)}` : sizeName(game.size)
    const day = new Date(game.time).toLocaleDateString(undefined, { dateStyle: 'medium' })
    const winner = result && (side ? (result.winner === side ? 'Won' : 'Lost') : ending(result)[0].slice(0, -1))
    const facts = [board, counted(plies, 'move'), result?.termination === 'resignation' && 'resigned']
    // A review or a link would be a free hint, and deleting would dodge a loss.
    const isFree = !!result || !counts
    const shared = () => look({ record }).then(share, (error) => notify(reasonOf(error)))
    return row(
      [
        make('time', { class: 'detail' }, day),
        make('strong', {}, [eventName(game), winner].filter(Boolean).join(' · ')),
      ],
      facts.filter(Boolean).join(' · '),
      button(result ? 'Show' : 'Resume', () => go('play', { id })),
      isFree && button('Review', () => go('review', { game: record, side })),
      isFree && button('Share…', shared),
      isFree && button('Delete…', () => this.#delete(game)),
    )
  }

  /** @param {Game} game */
  async #delete({ id }) {
    if (!(await agrees('Delete this game?', 'It cannot be brought back. Your streaks stay.', 'Delete'))) return
    await edit((saved) => Object.assign(saved, { games: saved.games.filter((game) => game.id !== id) }))
    this.#show()
  }

  /** @param {File} [file] */
  async #import(file) {
    if (!file) return
    const added = file.size > MOST_BYTES ? 'damaged' : parse(await textOf(file))
    if (added === 'newer') notify(`${file.name} is from a newer version of this page. Nothing has changed.`)
    else if (added === 'damaged') notify(`${file.name} is not a whole export of this page. Nothing has changed.`)
    else {
      const count = (/** @type {Saved} */ { games }) => games.filter((game) => game.plies).length
      const gain = await edit((saved) => -count(saved) + count(Object.assign(saved, merged(saved, added))))
      notify(`Imported the ladders and ${counted(gain, 'new game')}. The games that were here are kept.`)
    }
    this.#show()
  }
}

/**
 * The browser drops a byte-order mark, and reads UTF-16 after one. A file that it cannot read is empty.
 * @param {File} file
 * @returns {Promise<string>}
 */
function textOf(file) {
  return new Promise((resolve) => {
    const reader = new FileReader()
    reader.onloadend = () => resolve(String(reader.result ?? ''))
    reader.readAsText(file)
  })
}

/**
 * @param {Saved} saved
 * @param {Ladder} ladder
 */
function ladderRow(saved, ladder) {
  const { streak, best } = standingOn(saved, ladder)
  const isUnderWay = saved.games.some((game) => game.plies && isDueOn(game, ladder))
  const play = async () => go('play', { id: (await begin({ mode: 'streak', ...ladder })).id })
  return row(
    [make('strong', {}, ladderName(ladder))],
    `Streak ${streak} · Best ${best}`,
    button(isUnderWay ? 'Resume' : 'Play', play),
  )
}

/**
 * @param {HTMLElement[]} title
 * @param {string} facts
 * @param {...Child} buttons
 */
function row(title, facts, ...buttons) {
  const words = make('div', {}, ...title, make('p', { class: 'detail' }, facts))
  return make('li', {}, words, links(...buttons))
}

/**
 * @param {string} title
 * @param {HTMLElement[]} rows
 */
function section(title, rows) {
  return rows.length > 0 && make('section', {}, make('h2', {}, title), make('ul', { 'aria-label': title }, ...rows))
}
