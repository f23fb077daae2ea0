// What the tests of the page share: the native engine as an oracle, and a player's longer errands.

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const { after, before } = require('node:test')
const { setTimeout } = require('node:timers/promises')
const { PATIENCE_MS, Site } = require('./site.js')

// Dark stops its chain too soon, and loses.
const SLIP = '[FEN "xo.o. x"] a1-c1 d1-b1 0-1'

function openSite() {
  const site = new Site()
  before(() => site.open())
  after(() => site.close())
  return site
}

// The native engine's reply to the last command.
function native(...commands) {
  const output = execFileSync(process.env.KONANE, ['--threads=1'], { input: commands.join('\n'), encoding: 'utf8' })
  assert.doesNotMatch(output, /^\?/m)
  return output.trim().split('\n\n').at(-1).slice(2)
}

function afterMoves(moves, ...commands) {
  return native(...moves.map((move) => `play ${move}`), ...commands)
}

function movesOf({ record }) {
  return JSON.parse(native(`setrecord ${JSON.stringify(record)}`, 'state')).moves
}

function link(screen, parameters) {
  return `#${screen}?${new URLSearchParams(parameters)}`
}

async function latest(tab) {
  return (await tab.saved()).games[0]
}

// Each ladder's streak and best.
function standings({ ladders }) {
  return Object.fromEntries(Object.entries(ladders).map(([key, { streak, best }]) => [key, { streak, best }]))
}

// Plays the coach's moves by taps until the game is over, or has had so many more of them.
async function playOn(tab, turns = Number.POSITIVE_INFINITY) {
  for (let turn = 0; ; turn++) {
    await tab.sees(/^(Your move|Remove a \w+ stone|You win|You lose)/)
    const { record, plies, result } = await latest(tab)
    if (turn === turns || result) return
    await tab.play(JSON.parse(native(`setrecord ${JSON.stringify(record)}`, 'explain')).move)
    const deadline = Date.now() + PATIENCE_MS
    let game
    do {
      assert.ok(Date.now() < deadline, 'the engine has not answered')
      game = await setTimeout(50).then(() => latest(tab))
    } while (!game.result && game.plies < plies + 2)
    await tab.sees(game.result ? /^You (win|lose)/ : new RegExp(`(played|removed) ${movesOf(game).at(-1)}\\.`))
  }
}

async function newGame(tab, mode, size, side) {
  await tab.press('New game…')
  await tab.page.getByRole('combobox').first().selectOption(mode)
  if (side) await tab.page.getByLabel('You play').selectOption(side)
  for (const name of ['Width', 'Height']) await tab.page.getByLabel(name).fill(String(size))
  await tab.press('Play')
  await tab.sees(new RegExp(`^${size}×${size}`))
}

function visitScreen(tab, name) {
  return tab.page.getByRole('link', { name }).click()
}

// The text of the file that a button saves.
async function saves(tab, button) {
  const [download] = await Promise.all([tab.page.waitForEvent('download'), tab.press(button)])
  return fs.readFileSync(await download.path(), 'utf8')
}

// The page's seeds are then the same in every run.
async function seeded(tab) {
  await tab.sees('Remove a dark stone')
  await tab.page.context().addInitScript('Math.random = () => 0')
  await tab.page.evaluate(() => {
    localStorage.clear()
    history.replaceState(null, '', '#play')
  })
  await tab.page.reload()
}

module.exports = {
  afterMoves,
  latest,
  link,
  movesOf,
  native,
  newGame,
  openSite,
  playOn,
  saves,
  seeded,
  SLIP,
  standings,
  visitScreen,
}
