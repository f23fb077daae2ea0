// Playing on the page. Start this with ./run.

const assert = require('node:assert/strict')
const { test } = require('node:test')
const {
  afterMoves,
  latest,
  movesOf,
  native,
  newGame,
  openSite,
  playOn,
  seeded,
  standings,
  visitScreen,
} = require('./player.js')

const site = openSite()

test('a streak game is won by taps, and is kept over a reload', async (context) => {
  site.served.clear()
  const tab = await (await site.visitor(context))()
  await seeded(tab)
  await tab.sees('Remove a dark stone')
  assert.deepEqual(await tab.marked('removable'), ['a1', 'c3', 'd4', 'f6'])
  await playOn(tab, 3)
  const moves = movesOf(await latest(tab))
  const opponent = ['setoption Style classic', 'setoption Seed 1', 'setdepth 1', 'hint']
  assert.equal(moves[5], afterMoves(moves.slice(0, 5), ...opponent))
  await tab.page.reload()
  await tab.sees('Your move')
  assert.equal(`${await tab.board()} x`, afterMoves(moves, 'getboard'))
  await playOn(tab)
  await tab.sees('You win!')
  context.diagnostic(`${site.compressedBytes()} bytes`)
  assert.ok(site.compressedBytes() < 1e6)
  assert.deepEqual(
    [...site.served.keys()].filter((name) => name.endsWith('.weights')),
    [],
  )
  await tab.press('Next game')
  await tab.sees('Remove a dark stone')
  await tab.page.reload()
  await tab.sees('Streak 1')
  await tab.sees('Best 1 · The engine looks 2 moves ahead')

  await tab.press('Hint')
  await tab.press('Go on')
  await tab.sees(/^Hint: /)
  assert.deepEqual(standings(await tab.saved()), { '6x6 dark': { streak: 0, best: 1 } })
  await tab.press('The streak')
  await tab.sees('Streak 0')
})

test('a hint that is asked for during the winning move changes nothing', async (context) => {
  const tab = await (await site.visitor(context))()
  await newGame(tab, 'streak', 1)
  await tab.page.evaluate(() => {
    for (const selector of ['.removable', '.actions button']) document.querySelector(selector).click()
  })
  await tab.sees('You win!')
  await tab.press('Go on')
  await tab.press('Next game')
  await tab.sees('looks 2 moves ahead')
  await tab.sees('Remove a dark stone')
  assert.deepEqual(standings(await tab.saved()), { '1x1 dark': { streak: 1, best: 1 } })
})

test('a hint whose download fails leaves the streak and the game, and can be tried again', async (context) => {
  const tab = await (await site.visitor(context))()
  await seeded(tab)
  await playOn(tab)
  await tab.press('Next game')
  const failHint = async () => {
    await tab.press('Hint')
    await tab.press('Go on')
    await tab.sees('could not be downloaded')
  }
  // A file of the wrong length is a failure that leaves nothing in the console.
  await tab.page.context().route('**/*.weights', (route) => route.fulfill({ body: 'cut short' }))
  await failHint()
  await tab.play('c3')
  await tab.sees('Your move')
  await failHint()
  assert.deepEqual(
    [(await latest(tab)).counts, standings(await tab.saved())],
    [true, { '6x6 dark': { streak: 1, best: 1 } }],
  )
  await tab.page.context().unrouteAll()
  await tab.press('Try again')
  await tab.sees(/^Hint: /)
  assert.equal((await latest(tab)).counts, false)
})

test('an engine that does not download says so after one try, and can be tried again', async (context) => {
  const tab = await (await site.visitor(context))('#games')
  let tries = 0
  await tab.page.route('**/*.wasm', (route) => route.fulfill({ body: `try ${++tries}` }))
  await visitScreen(tab, 'Play')
  await tab.sees('could not be downloaded')
  assert.equal(tries, 1)
  await tab.page.unrouteAll()
  await tab.press('Try again')
  await tab.sees('Remove a dark stone')
})

test('Enter twice on Hint, Undo or Resign takes the safe choice', async (context) => {
  const tab = await (await site.visitor(context))()
  await playOn(tab, 1)
  const before = await tab.saved()
  for (const name of ['Hint', 'Undo', 'Resign']) {
    await tab.page.getByRole('button', { name }).press('Enter')
    await tab.page.getByRole('dialog').waitFor()
    await tab.page.keyboard.press('Enter')
    await tab.page.getByRole('dialog').waitFor({ state: 'detached' })
  }
  assert.deepEqual(await tab.saved(), before)
  await playOn(tab, 1)
  assert.equal((await latest(tab)).counts, true)
})

test('two people, and a level as light, are found without scrolling', async (context) => {
  const tab = await (await site.visitor(context, { viewport: { width: 360, height: 640 } }))()
  await tab.sees('Remove a dark stone')
  for (const name of ['Levels', 'Two people', 'Resign']) {
    const { y, height } = await tab.page.getByRole('button', { name }).boundingBox()
    assert.ok(y + height <= 640, name)
  }
  await tab.press('Two people')
  await tab.press('Play')
  await tab.sees(/^6×6$/)
  for (const move of ['c3', 'd3', 'a3-c3']) await tab.play(move)
  await tab.sees('Light to move')
  await tab.sees('2 moves available')
  await tab.press('Resign')
  await tab.sees('Resign as light?')
  await tab.press('Cancel')
  await tab.press('Undo')
  await tab.sees('Dark to move')
  await tab.press('Levels')
  await tab.page.getByLabel('You play').selectOption('light')
  await tab.page.getByLabel('Width').fill('9')
  await tab.press('Play')
  await tab.sees('Remove a light stone next to the gap')
  const game = await latest(tab)
  assert.deepEqual(movesOf(game), [
    native('newgame 9x6', 'setoption Level 3', `setoption Seed ${game.seed}`, 'genmove'),
  ])
})

test('the rules have diagrams, and explain the marks and the streak', async (context) => {
  const tab = await (await site.visitor(context))()
  await tab.press('Rules')
  await tab.sees('wins in a row')
  assert.equal(await tab.page.locator('#rules .board').count(), 7)
  assert.equal(await tab.page.locator('#rules .squares .landing').count(), 2)
})

test('the game goes on when a worker dies', async (context) => {
  const tab = await (await site.visitor(context))()
  await playOn(tab, 1)
  for (const worker of tab.page.workers()) await worker.evaluate('setTimeout(() => close())')
  await playOn(tab, 1)
  assert.equal((await latest(tab)).plies, 4)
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
