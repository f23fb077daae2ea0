// The board in a real browser. Start this with ./run.

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const path = require('node:path')
const { after, before, test } = require('node:test')
const { Site } = require('./site.js')

const SLIP = '[FEN "xo.o. x"] a1-c1 d1-b1 0-1'
const site = new Site()

before(() => site.open())
after(() => site.close())

// The native engine's reply to the last command.
function native(...commands) {
  const output = execFileSync(process.env.KONANE, ['--threads=1'], { input: commands.join('\n'), encoding: 'utf8' })
  assert.doesNotMatch(output, /^\?/m)
  return output.trim().split('\n\n').at(-1).slice(2)
}

function afterMoves(moves, ...commands) {
  return native(...moves.map((move) => `play ${move}`), ...commands)
}

function link(screen, parameters) {
  return `#${screen}?${new URLSearchParams(parameters)}`
}

async function ladderMoves(tab) {
  return (await tab.saved())?.games['6x6 dark']?.moves ?? []
}

// Plays the coach's moves by taps until the game is over, or has had so many more of them.
async function playOn(tab, turns = Number.POSITIVE_INFINITY) {
  for (let turn = 0; ; turn++) {
    await tab.sees(/^(Your move|Remove a dark|You win|You lose)/)
    if (turn === turns || (await tab.page.getByRole('button', { name: 'Next game' }).count())) return
    const moves = await ladderMoves(tab)
    await tab.play(JSON.parse(afterMoves(moves, 'explain')).move)
    await tab.page.waitForFunction((count) => {
      const saved = JSON.parse(localStorage.getItem('konane'))
      const game = saved?.games['6x6 dark']
      return game ? game.moves.length === count + 2 : saved?.finished.length
    }, moves.length)
    const last = (await ladderMoves(tab)).at(-1)
    await tab.sees(last ? new RegExp(`Light \\w+ ${last}\\.`) : /^You (win|lose)/)
  }
}

// The page's seeds are then the same in every run.
function seeded(tab) {
  return tab.page.context().addInitScript('Math.random = () => 0')
}

test('a streak game is won by taps, and is kept over a reload', async (context) => {
  site.served.clear()
  const tab = await (await site.visitor(context))()
  await seeded(tab)
  await tab.page.reload()
  await tab.sees('Remove a dark stone')
  assert.deepEqual(await tab.marked('removable'), ['a1', 'c3', 'd4', 'f6'])
  await playOn(tab, 3)
  const moves = await ladderMoves(tab)
  const opponent = ['setoption Style classic', 'setoption Seed 1', 'setdepth 1', 'hint']
  assert.equal(moves[5], afterMoves(moves.slice(0, 5), ...opponent))
  await tab.page.reload()
  await tab.sees('Your move')
  assert.equal(`${await tab.board()} x`, afterMoves(moves, 'getboard'))
  await playOn(tab)
  await tab.sees('You win!')
  assert.ok(site.compressedBytes() < 1e6, `${site.compressedBytes()} bytes`)
  assert.deepEqual(
    [...site.served.keys()].filter((name) => name.endsWith('.weights')),
    [],
  )
  await tab.page.reload()
  await tab.sees('Streak 1')
  await tab.sees('Best 1 · The engine looks 2 moves ahead')

  await tab.press('Hint')
  await tab.press('Go on')
  await tab.sees(/^Hint: /)
  assert.deepEqual((await tab.saved()).ladders, { '6x6 dark': { streak: 0, best: 1 } })
  await tab.press('The streak')
  await tab.sees('Streak 0')
})

test('a hint that is asked for during the winning move changes nothing', async (context) => {
  const tab = await (await site.visitor(context))()
  await tab.press('New game…')
  for (const side of ['Width', 'Height']) await tab.page.getByLabel(side).fill('1')
  await tab.press('Play')
  await tab.page.waitForFunction(() => document.querySelectorAll('[data-at]').length === 1)
  await tab.page.evaluate(() => {
    for (const selector of ['.removable', '.actions button']) document.querySelector(selector).click()
  })
  await tab.sees('You win!')
  await tab.press('Go on')
  await tab.press('Next game')
  await tab.sees('looks 2 moves ahead')
  await tab.sees('Remove a dark stone')
  const { ladders, finished } = await tab.saved()
  assert.deepEqual([ladders, finished.length], [{ '1x1 dark': { streak: 1, best: 1 } }, 1])
})

test('every stop of a chain is lit, and the keyboard plays it hop by hop', async (context) => {
  const visit = await site.visitor(context, { reducedMotion: 'no-preference' })
  const tab = await visit(link('analysis', { game: 'xo.o. x' }))
  await tab.sees('Dark to move')
  await tab.page.evaluate(() => {
    const animate = Element.prototype.animate
    globalThis.animated = []
    Element.prototype.animate = function (...parts) {
      animated.push(this.parentElement.dataset.square)
      return animate.apply(this, parts)
    }
  })
  await tab.page.locator('.squares [tabindex="0"]').press('Enter')
  assert.deepEqual(await tab.marked('landing'), ['c1', 'e1'])
  for (const key of ['ArrowRight', 'ArrowRight', 'ArrowRight', 'ArrowRight', 'Enter'])
    await tab.page.keyboard.press(key)
  await tab.sees('Dark has won')
  assert.deepEqual(await tab.page.evaluate('animated'), ['b1', 'c1', 'd1', 'e1'])
  assert.equal(await tab.board(), '....x')
})

test('two tabs keep each other’s results, and a game counts once', async (context) => {
  const visit = await site.visitor(context)
  const [first, second] = [await visit(), await visit()]
  await first.play('c3')
  await second.sees(/^Your move/)
  assert.equal((await ladderMoves(second)).length, 2)
  await second.press('New game…')
  for (const side of ['Width', 'Height']) await second.page.getByLabel(side).fill('1')
  await second.press('Play')
  await second.sees('Remove a dark stone')
  await second.play('a1')
  await second.sees('You win!')
  await first.press('Resign')
  await first.press('Resign')
  await first.sees('You lose')
  const { ladders, finished } = await first.saved()
  assert.deepEqual(ladders, { '1x1 dark': { streak: 1, best: 1 }, '6x6 dark': { streak: 0, best: 0 } })
  assert.equal(finished.length, 2)
})

test('two people, and a level as light on another board', async (context) => {
  const tab = await (await site.visitor(context))()
  await tab.press('New game…')
  await tab.page.getByRole('combobox').first().selectOption('two')
  await tab.press('Play')
  await tab.sees('Two people')
  for (const move of ['c3', 'd3', 'a3-c3']) await tab.play(move)
  await tab.sees('Light to move')
  await tab.press('Undo')
  await tab.sees('Dark to move')
  await tab.press('New game…')
  await tab.page.getByRole('combobox').first().selectOption('level')
  await tab.page.getByLabel('You play').selectOption('light')
  await tab.page.getByLabel('Width').fill('9')
  await tab.press('Play')
  await tab.sees('Remove a light stone next to the gap')
  const { seed, moves } = (await tab.saved()).games.level
  assert.deepEqual(moves, [native('newgame 9x6', 'setoption Level 3', `setoption Seed ${seed}`, 'genmove')])
})

test('a review gives its reasons, and a refutation to play through', async (context) => {
  const tab = await (await site.visitor(context))(link('review', { game: SLIP, side: 'dark' }))
  await tab.sees('You lost the game with move 1, a1-c1')
  await tab.sees('The chain stops too soon')
  assert.equal(await tab.page.locator('.plot .mistake').count(), 1)
  await tab.press('Show why')
  await tab.sees('1 of 2')
  await tab.press('Next ›')
  await tab.sees('Dark has no move, and loses')
  assert.equal(await tab.board(), '.o...')
  await tab.press('Done')
  await tab.page.keyboard.press('End')
  await tab.sees('Light played d1-b1')
})

test('a puzzle refutes a wrong move, and defends against the right one', async (context) => {
  const { fen, solution } = JSON.parse(native('setoption Seed 5', 'puzzle 3'))
  const legal = native(`setboard ${fen}`, 'legal').split(' ')
  const tab = await (await site.visitor(context))(link('puzzles', { from: '6x6', seed: 5, grade: 3 }))
  await tab.sees('Find the only move that wins')
  assert.equal(await tab.board(), fen.split(' ')[0])
  await tab.play(legal.find((move) => move !== solution))
  await tab.press('Show why')
  await tab.press('Done')
  await tab.play(solution)
  await tab.sees('Right! Now finish the game')
  assert.deepEqual((await tab.saved()).puzzles, { size: '6x6', grade: 2, solved: 0, tried: 1 })
})

test('an analysis streams, follows the moves, and opens an SGF file', async (context) => {
  const tab = await (await site.visitor(context))(link('analysis', { game: '[Size "12"] a1 a2' }))
  await tab.sees(/%, at depth \d/)
  await tab.page.locator('.lines button').first().click()
  await tab.sees('Dark played')
  await tab.sees(/%, at depth \d/)
  await tab.press('Open…')
  await tab.page.getByLabel('Or its text').fill('1. c3 z9')
  await tab.press('Open')
  await tab.sees(/Cannot read record: line 1/)
  const sgf = path.join(__dirname, '../data/cases/gogui.sgf')
  const buffer = Buffer.from(`\ufeff${fs.readFileSync(sgf, 'utf8')}`, 'utf16le')
  await tab.page.getByLabel('SGF file').setInputFiles({ name: 'game.sgf', mimeType: 'text/plain', buffer })
  await tab.press('Open')
  const state = JSON.parse(native(`load "${sgf}"`, 'state'))
  await tab.sees(new RegExp(`(played|removed) ${state.moves.at(-1)}\\.`))
  assert.equal(await tab.board(), state.fen.split(' ')[0])
})

test('the editor sets up a position', async (context) => {
  const tab = await (await site.visitor(context))(link('editor', { game: 'ox.x. o' }))
  await tab.sees('Tap a square')
  for (const square of ['d1', 'e1']) await tab.tap(square)
  await tab.page.getByLabel('To move').selectOption('x')
  await tab.press('Analyse')
  await tab.sees('Dark has no move')
  assert.equal(await tab.board(), 'ox..o')
})

test('a game is shared as a link, a record and a diagram, and its text stays text', async (context) => {
  const name = '<img src=x onerror=alert(1)>'
  const tab = await (await site.visitor(context))(link('analysis', { game: `[Dark "${name}"] c3 d3 a3-c3`, ply: 2 }))
  await tab.press('Share…')
  const address = new URL(await tab.page.getByRole('textbox', { name: 'Link to the game' }).inputValue())
  const save = async (button) => {
    const [download] = await Promise.all([tab.page.waitForEvent('download'), tab.press(button)])
    return fs.readFileSync(await download.path(), 'utf8')
  }
  const state = JSON.parse(native(`setrecord ${JSON.stringify(await save('Save the record'))}`, 'state'))
  assert.deepEqual([state.moves, state.tags.Dark], [['c3', 'd3', 'a3-c3'], name])
  const diagram = await save('Save a diagram')
  assert.equal(diagram.match(/fill="url\(#[-\w]+-dark\)"/g).length, 17)
  assert.doesNotMatch(diagram, /var\(|127\.0\.0\.1/)

  const friend = await (await site.visitor(context))(address.hash)
  await friend.sees(`${name} against Light`)
  assert.equal(await friend.board(), await tab.board())
  await friend.page.goto(site.address + link('analysis', { game: name }))
  await friend.sees('Cannot read record')
})

test('the game goes on when a worker dies', async (context) => {
  const tab = await (await site.visitor(context))()
  await playOn(tab, 1)
  for (const worker of tab.page.workers()) await worker.evaluate('setTimeout(() => close())')
  await playOn(tab, 1)
  assert.equal((await ladderMoves(tab)).length, 4)
})

test('stop is heard with no special headers, whether or not WebAssembly can be suspended', async (context) => {
  for (const script of ['', 'delete WebAssembly.Suspending']) {
    const tab = await (await site.visitor(context))('#editor')
    await tab.page.evaluate(script)
    const replies = await tab.page.evaluate(async () => {
      const engine = await (await import('/konane.js')).start()
      await engine.send('newgame 14')
      const solving = engine.send('solve')
      await new Promise((resolve) => setTimeout(resolve, 300))
      return [crossOriginIsolated, ...(await Promise.all([solving, engine.send('stop'), engine.send('perft 4')]))]
    })
    assert.deepEqual(replies, [false, 'unknown', '', native('newgame 14', 'perft 4')])
  }
})

test('stored data that is damaged is set aside, and a newer version is left alone', async (context) => {
  const tab = await (await site.visitor(context))()
  const entries = () => tab.page.evaluate(() => Object.values(localStorage))
  for (const [text, notice] of [
    ['{"version":2}', 'newer version'],
    ['{"version":1,"ladders":', 'set aside'],
  ]) {
    await tab.page.evaluate((text) => localStorage.setItem('konane', text), text)
    await tab.page.reload()
    await tab.sees(notice)
    await tab.play('c3')
    await tab.sees('Your move')
    assert.ok((await entries()).includes(text))
  }
})
