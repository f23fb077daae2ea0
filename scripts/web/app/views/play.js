// One game of the list, against the engine or between two people. Every change is saved before it is shown.

import { go } from '../addresses.js'
import { stopsOf } from '../aim.js'
import { cancelThinking, explain, look, reply } from '../client.js'
import { agrees, button, enabledIf, fill, links, make, notify } from '../dom.js'
import { isBadInput, reasonOf } from '../failures.js'
import { begin, change, find, modeOf, Overtaken, playerOf } from '../games.js'
import { standingOn } from '../saved.js'
import { chooseGame, MODES } from '../setup.js'
import { share } from '../sharing.js'
import { Stage } from '../stage.js'
import { moveList } from '../stepping.js'
import { edit, read, watch } from '../store.js'
import { isPlayersTurn, outcome, sides, task, titleOf, welcome } from '../table.js'
import { lastMove } from '../touch-board.js'
import { capital, deed, other } from '../words.js'

/** @import { Table } from '../table.js' */
/** @import { Game, Mode } from '../types.js' */

/** An answer that came at once would be hard to follow. */
const LEAST_THOUGHT_MS = 300

export class PlayView extends Stage {
  /** @type {string | null | undefined} */
  #id
  /** @type {Table | undefined} What is shown. */
  #table
  #modes = make('div', { class: 'modes', role: 'group', 'aria-label': 'Kind of game' })
  /** Changes take turns, so that each starts from the game as the last one left it. */
  #changes = Promise.resolve()

  /** @param {URLSearchParams} parameters */
  constructor(parameters) {
    super('play')
    this.#id = parameters.get('id') ?? read().games[0]?.id
    this.element.prepend(this.#modes)
    this.#showModes()
    this.say('Setting out the stones…')
    this.board.onMove = (move) => this.#table && this.#play(this.#table, move)
    watch(() => this.#isOutdated() && this.#update(), this.signal)
    this.#update()
  }

  #isOutdated() {
    return JSON.stringify(find(this.#id)) !== JSON.stringify(this.#table?.game)
  }

  /** @param {Promise<Game | undefined> | Game} chosen */
  async #open(chosen) {
    const game = await chosen
    if (!game) return
    this.#id = game.id
    this.board.freeze()
    this.#update()
  }

  /**
   * Changes the game, shows it as it is then stored, and lets the engine answer if it is its turn.
   * @param {() => Promise<((table: Table) => void) | undefined | void>} [work] What it returns adds to what is shown.
   */
  #update(work) {
    const step = async () => {
      this.checkOpen()
      cancelThinking()
      const finish = await work?.().catch((error) => {
        if (!(error instanceof Overtaken)) throw error
      })
      const table = await this.#load()
      this.remember({ id: table.game.id })
      this.#table = table
      this.#show(table)
      finish?.(table)
      if (!table.state.result && !isPlayersTurn(table)) this.#answer(table)
    }
    const again = () => this.#update(work)
    this.#changes = this.#changes.then(() => this.attempt(step, again))
  }

  /** @returns {Promise<Table>} */
  async #load() {
    const game = find(this.#id) ?? (await begin())
    this.#id = game.id
    try {
      return { game, state: await look(game) }
    } catch (error) {
      if (!isBadInput(error)) throw error
      notify(`That game cannot go on, and your streak is kept. ${reasonOf(error)}`)
      // Its ladder must not wait for it.
      await edit((saved) => Object.assign(find(game.id, saved) ?? {}, { counts: false }))
      this.#id = undefined
      return this.#load()
    }
  }

  /**
   * @param {Table} table It may be out of date by the move's turn, which then changes nothing.
   * @param {string} move
   */
  #play({ game }, move) {
    this.#update(async () => {
      const state = await change(game, [`play ${move}`])
      if (game.id === this.#id) await this.board.animate(move, state.last_captures)
    })
  }

  /** @param {Table} table */
  #answer(table) {
    const { opponent, record, seed } = table.game
    if (opponent.kind === 'person') return
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_THOUGHT_MS))
    const think = async () => {
      const [move] = await Promise.all([reply({ record }, opponent, seed), pause])
      if (table === this.#table) this.#play(table, move)
    }
    this.attempt(think, () => this.#update())
  }

  /** @param {Table} table */
  #show(table) {
    const { game, state } = table
    this.#showModes(game)
    this.entitle(...titleOf(game))
    this.board.show(state.fen, lastMove(state), isPlayersTurn(table) ? state.legal : [])
    const last = state.moves.at(-1)
    const mover = playerOf(game) === other(state.turn) ? 'You' : capital(other(state.turn))
    if (state.result) this.say(...outcome(game, state.result))
    else this.say(task(table), last ? `${mover} ${deed(last)}.` : welcome(game))
    this.offer(...(state.result ? this.#afterGame(game) : this.#duringGame(table)))
    const tools = links(
      button('New game…', () => this.#open(chooseGame(modeOf(game)))),
      // Its link leads to an analysis, which would be a free hint.
      (state.result || !game.counts) && button('Share…', () => share(state)),
    )
    fill(this.more, sides(table), tools, moveList(state))
  }

  /** @param {Game} [shown] */
  #showModes(shown) {
    // A ladder's game that has become practice belongs to none.
    const current = shown && (shown.counts || modeOf(shown) !== 'streak') && modeOf(shown)
    const switchTo = (/** @type {Mode} */ mode) => {
      const { ladder, games } = read()
      if (mode === 'streak') return begin({ mode, ...ladder })
      const unfinished = games.find((game) => modeOf(game) === mode && game.plies && !game.result)
      return (mode !== current && unfinished) || chooseGame(mode)
    }
    const buttons = Object.entries(MODES).map(([mode, name]) =>
      button(name, () => this.#open(switchTo(/** @type {Mode} */ (mode))), { 'aria-pressed': `${mode === current}` }),
    )
    fill(this.#modes, ...buttons)
  }

  /** @param {Table} table */
  #duringGame(table) {
    const { game, state } = table
    // The engine's answer is taken back with the player's move.
    const undone = playerOf(game) === state.turn ? 2 : 1
    return [
      button('Hint', () => this.#hint(table), enabledIf(isPlayersTurn(table))),
      button('Undo', () => this.#undo(table, undone), enabledIf(game.plies >= undone)),
      button('Resign', () => this.#resign(table), enabledIf(game.plies > 0)),
    ]
  }

  /** @param {Game} game */
  #afterGame(game) {
    const { size, side, opponent, result } = game
    const next = (/** @type {{level?: number}} */ changes) =>
      this.#open(begin({ mode: modeOf(game), size, side, ...changes }))
    const level = opponent.kind === 'level' ? opponent.level : undefined
    const following = level && level + (result?.winner === side ? 1 : -1)
    return [
      button('Next game', () => next(level === undefined ? {} : { level }), { class: 'primary' }),
      button('Review', () => go('review', { game: game.record, side: playerOf(game) })),
      !!following && following <= 20 && button(`Try level ${following}`, () => next({ level: following })),
    ]
  }

  /** @param {Table} table */
  async #hint(table) {
    const { game } = table
    if (!(await agreesToPractice(game, 'A hint'))) return
    // The streak ends only once the hint is there, and only if the player has not moved meanwhile.
    this.attempt(async () => {
      if (table !== this.#table) return
      this.say(task(table), 'Looking for a hint…')
      const { move, text } = await explain(game)
      this.#update(async () => {
        await change(game, [], false)
        return ({ state }) => {
          if (state.fen !== table.state.fen) return
          this.board.show(state.fen, { arrows: [stopsOf(move)] }, state.legal)
          this.say(`Hint: ${move}`, text)
        }
      })
    })
  }

  /**
   * @param {Table} table
   * @param {number} plies
   */
  async #undo({ game }, plies) {
    if (!(await agreesToPractice(game, 'Undo'))) return
    this.#update(async () => {
      // The engine may have answered while the question was open.
      const now = find(game.id)
      if (!now || now.result || now.plies < game.plies) return undefined
      await change(now, Array(now.plies - game.plies + plies).fill('undo'), false)
      return (table) => this.say(task(table), 'The move is taken back.')
    })
  }

  /** @param {Table} table */
  async #resign({ game, state }) {
    const side = playerOf(game) ?? state.turn
    const cost = game.counts ? 'You lose, and your streak starts again.' : `${capital(other(side))} wins the game.`
    if (!(await agrees(`Resign as ${side}?`, cost, 'Resign'))) return
    this.#update(async () => {
      const now = find(game.id)
      if (now && !now.result) await change(now, [`resign ${side}`])
    })
  }
}

/**
 * @param {Game} game
 * @param {string} aid
 */
function agreesToPractice(game, aid) {
  const [title, cost] = standingOn(read(), game).streak
    ? ['End your streak?', 'ends your streak']
    : ['Go on as practice?', 'keeps this game from starting a streak']
  return !game.counts || agrees(title, `${aid} ${cost}, and the game goes on as practice.`, 'Go on')
}
