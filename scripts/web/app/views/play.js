// The game against the engine, or between two people.

import { cancelThinking, explain, reply } from '../client.js'
import { agrees, button, capital, counted, fill, make } from '../dom.js'
import { choose, Overtaken, other, placeOf, Session, strength } from '../session.js'
import { chooseGame } from '../setup.js'
import { share } from '../sharing.js'
import { address, deed, moveList, Stage } from '../stage.js'
import { edit, watch } from '../store.js'
import { lastMove, letterOn, stopsOf } from '../touch-board.js'

/** An answer that came at once would be hard to follow. */
const LEAST_THOUGHT_MS = 300
/** Light wins 6x6 with perfect play, so dark's ladder there has a top: see docs/streak.md. */
const NEAR_TOP_STREAK = 8

export class PlayView extends Stage {
  /** @type {Session | undefined} */
  #session
  /** Changes take turns, so that each starts from the game as the last one left it. */
  #changes = Promise.resolve()

  constructor() {
    super()
    this.say('Setting out the stones…')
    this.board.onMove = (move) => this.#change((session) => this.#play(session, move))
    this.board.onOtherTap = (square) => this.#explainTap(square)
    watch(() => this.#session?.state.result || this.#change(async () => {}, { onlyIfOutdated: true }), this.signal)
    this.#open()
  }

  /** @param {string} [news] */
  #open(news) {
    this.#session = undefined
    this.#change(async () => news)
  }

  /** @param {Partial<import('../types.js').Setup>} changes */
  async #changeSetup(changes) {
    await edit((saved) => choose(saved, { ...saved.setup, ...changes }))
    this.#open()
  }

  /**
   * Changes the game, shows it, and lets the engine answer if it is its turn.
   * @param {(session: Session) => Promise<string | undefined | void>} work It may return news for the player.
   */
  #change(work, { onlyIfOutdated = false } = {}) {
    const step = async () => {
      this.checkOpen()
      if (onlyIfOutdated && !this.#session?.isOutdated()) return
      cancelThinking()
      this.#session ??= await Session.open()
      let news
      try {
        if (onlyIfOutdated) throw new Overtaken()
        news = await work(this.#session)
      } catch (error) {
        if (!(error instanceof Overtaken)) throw error
        this.#session = await Session.open()
        news = 'The game has moved on in another tab.'
      }
      this.checkOpen()
      this.#show(this.#session, news || undefined)
      if (!this.#session.state.result && !this.#session.isPlayersTurn) this.#answer(this.#session)
    }
    this.#changes = this.#changes.then(() => this.attempt(step))
  }

  /**
   * @param {Session} session
   * @param {string} move
   */
  async #play(session, move) {
    await session.play(move)
    await this.board.animate(move, session.state.last_captures)
  }

  /** @param {Session} session */
  #answer(session) {
    const { game } = session
    const { opponent } = game
    if (opponent.kind === 'person') return
    const pause = new Promise((resolve) => setTimeout(resolve, LEAST_THOUGHT_MS))
    this.attempt(async () => {
      const [move] = await Promise.all([reply(placeOf(game), opponent, game.seed), pause])
      // The player may have taken the move back, or resigned, meanwhile.
      this.#change(async (now) => (now.game === game && !now.state.result ? this.#play(now, move) : undefined))
    })
  }

  /**
   * @param {Session} session
   * @param {string} [news]
   */
  #show(session, news) {
    const { game, state, standing } = session
    const title = {
      ladder: game.counts ? `Streak ${standing.streak}` : 'Practice',
      level: 'Practice',
      person: 'Two people',
    }
    const foresight = game.opponent.kind === 'ladder' && `looks ${counted(game.opponent.depth, 'move')} ahead`
    const opponent = `The engine ${foresight || `plays at ${strength(game.opponent)}`}`
    const best = game.opponent.kind === 'ladder' ? `Best ${standing.best} · ` : ''
    this.entitle(title[game.opponent.kind], session.isSolo && make('p', {}, best + opponent))
    this.board.show(state.fen, lastMove(state), session.isPlayersTurn ? state.legal : [])
    const last = state.moves.at(-1)
    const mover = session.isSolo && state.turn !== session.side ? 'You' : capital(other(state.turn))
    if (state.result) this.say(...outcome(session))
    else this.say(task(session), news ?? (last ? `${mover} ${deed(last)}.` : welcome(session)))
    this.offer(...(state.result ? this.#afterGame(session) : this.#duringGame(session)))
    const links = [
      button('New game…', async () => (await chooseGame()) && this.#open()),
      !game.counts && button('The streak', () => this.#changeSetup({ mode: 'streak' })),
      // Its link leads to an analysis, which would be a free hint.
      (state.result || !game.counts) && button('Share…', () => share(state, this.board.board.element)),
    ]
    fill(this.more, sides(session), make('div', { class: 'links' }, ...links), moveList(state.moves))
  }

  /** @param {Session} session */
  #duringGame(session) {
    const enabledIf = (/** @type {boolean} */ can) => (can ? undefined : { disabled: '' })
    return [
      button('Hint', () => this.#hint(session), enabledIf(session.isPlayersTurn)),
      button('Undo', () => this.#undo(session), enabledIf(session.undoPly >= 0)),
      button('Resign', () => this.#resign(session), enabledIf(session.game.moves.length > 0)),
    ]
  }

  /** @param {Session} session */
  #afterGame({ game, state, isSolo }) {
    const review = address('review', { game: state.record.trim(), ...(isSolo && { side: game.side }) })
    const level = game.opponent.kind === 'level' && game.opponent.level
    const following = level && level + (state.result?.winner === game.side ? 1 : -1)
    return [
      button('Next game', () => this.#open(), { class: 'primary' }),
      button('Review', () => location.assign(review)),
      !!following && following <= 20 && button(`Try level ${following}`, () => this.#changeSetup({ level: following })),
    ]
  }

  /** @param {Session} session */
  async #hint(session) {
    const { moves } = session.game
    if (!(await agreesToPractice(session, 'A hint'))) return
    // A move may have been under way when the button was pressed.
    const isDue = () => session === this.#session && session.game.moves === moves && session.isPlayersTurn
    this.#change(async (now) => {
      if (!isDue()) return undefined
      await now.makePractice()
      return 'Looking for a hint…'
    })
    await this.#changes
    if (!isDue()) return
    this.attempt(async () => {
      const { move, text } = await explain(placeOf(session.game))
      if (!isDue()) return
      this.board.show(session.state.fen, { arrows: [stopsOf(move)] }, session.state.legal)
      this.say(`Hint: ${move}`, text)
    })
  }

  /** @param {Session} session */
  async #undo(session) {
    if (!(await agreesToPractice(session, 'Undo')) || session !== this.#session) return
    this.#change(async (now) => {
      if (now.undoPly < 0 || now.state.result) return undefined
      await now.makePractice(now.game.moves.slice(0, now.undoPly))
      return 'The move is taken back.'
    })
  }

  /** @param {Session} session */
  async #resign(session) {
    const cost = session.game.counts ? 'It counts as a loss, and your streak starts again.' : 'The game ends here.'
    if (!(await agrees('Resign?', cost, 'Resign')) || session !== this.#session) return
    this.#change(async (now) => (now.state.result ? undefined : now.resign()))
  }

  /** @param {string} square */
  #explainTap(square) {
    const session = this.#session
    if (!session?.isPlayersTurn) return
    const isOwn = letterOn(session.state.fen, square) === session.state.fen.at(-1)
    const own = isOpening(session) ? 'Only a marked stone can be removed.' : `The stone on ${square} has no jump.`
    this.say(task(session), isOwn ? own : `You play the ${session.side} stones. Pick one that is marked.`)
  }
}

/**
 * @param {Session} session
 * @param {string} aid
 */
function agreesToPractice({ game }, aid) {
  return (
    !game.counts || agrees('End your streak?', `${aid} ends your streak, and the game goes on as practice.`, 'Go on')
  )
}

/** @param {Session} session */
function isOpening({ state }) {
  return state.legal.some((move) => stopsOf(move).length === 1)
}

/** @param {Session} session */
function task(session) {
  if (!session.isPlayersTurn) return 'The engine is thinking…'
  if (!isOpening(session)) return session.isSolo ? 'Your move.' : `${capital(session.side)} to move.`
  const where = session.side === 'dark' ? 'from a corner or the centre' : 'next to the gap'
  return `Remove a ${session.side} stone ${where}.`
}

/** @param {Session} session */
function welcome({ game, standing }) {
  if (game.counts && game.size === '6x6' && game.side === 'dark' && standing.streak >= NEAR_TOP_STREAK) {
    return 'Light wins 6×6 with perfect play, so this streak has a top. A larger board has a longer one.'
  }
  return 'Then take turns to jump. Whoever cannot jump loses.'
}

/**
 * @param {Session} session
 * @returns {[string, string]}
 */
function outcome({ game, state, standing, isSolo }) {
  const winner = state.result?.winner ?? 'dark'
  const hasLost = isSolo && winner !== game.side
  const loser = hasLost ? 'You' : capital(other(winner))
  const cause = `${loser} ${state.winner ? `${hasLost ? 'have' : 'has'} no move` : 'resigned'}.`
  if (!isSolo) return [`${capital(winner)} wins.`, cause]
  if (hasLost) return ['You lose.', `${cause} The review shows what you could try.`]
  const next = game.counts ? ` Next the engine looks ${counted(standing.streak + 1, 'move')} ahead.` : ''
  return ['You win!', cause + next]
}

/**
 * Each side's pebble, name and number of jumps.
 * @param {Session} session
 */
function sides(session) {
  const { game, state, isSolo } = session
  const row = (/** @type {import('../types.js').Side} */ side) => {
    const name = isSolo ? `${side === game.side ? 'You' : 'Engine'} (${side})` : capital(side)
    const moves = !isOpening(session) && make('span', {}, counted(state.move_counts[side], 'move'))
    return make('li', { class: side }, make('strong', {}, name), moves)
  }
  return make('ul', { class: 'sides' }, row('dark'), row('light'))
}
