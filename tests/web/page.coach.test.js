// Reviews and puzzles on the page. Start this with ./run.

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { link, native, openSite, SLIP } = require('./player.js')

const site = openSite()

test('a review gives its reasons, and a refutation to play through', async (context) => {
  const tab = await (await site.visitor(context))(link('review', { game: SLIP, side: 'dark' }))
  await tab.sees('You lost the game with move 1, a1-c1')
  await tab.sees('The chain stops too soon')
  assert.equal(await tab.page.locator('.plot .mistake').count(), 1)
  await tab.press('Show why')
  await tab.sees('1 of 2')
  await tab.press('Next')
  await tab.sees('Dark has no move, and loses')
  assert.equal(await tab.board(), '.o...')
  await tab.press('Done')
  await tab.page.keyboard.press('End')
  await tab.sees('The final position')
  assert.equal(await tab.board(), '.o...')
})

test('a review shows its progress, fits a phone, and is as it was left after an analysis', async (context) => {
  const game = native('setoption Style classic', 'setdepth 1', ...Array(16).fill('genmove'), 'getrecord')
  const tab = await (await site.visitor(context, { viewport: { width: 360, height: 640 } }))('#games')
  await tab.page.evaluate(() => {
    globalThis.progress = new Set()
    const note = () => progress.add(/\d+ of 16 moves/.exec(document.body.textContent)?.[0])
    new MutationObserver(note).observe(document.body, { subtree: true, childList: true })
  })
  await tab.page.goto(site.address + link('review', { game: JSON.parse(game), side: 'dark' }))
  await tab.sees('Your chance')
  assert.ok(await tab.page.evaluate('progress.has("8 of 16 moves")'))
  await tab.page.keyboard.press('Home')
  for (let ply = 0; ply < 16; ply++) {
    const { y, height } = await tab.page.locator('.words').boundingBox()
    assert.ok(y + height <= 640, `the reason at ply ${ply} ends at ${y + height}`)
    await tab.page.keyboard.press(ply < 15 ? 'ArrowRight' : 'ArrowLeft')
  }
  await tab.page.evaluate('progress.clear()')
  for (const goBack of [() => tab.page.goBack(), () => tab.press('Review')]) {
    await tab.sees(/^8\. You played/)
    await tab.press('Analyse')
    await tab.sees('Dark to move')
    await goBack()
  }
  await tab.sees(/^8\. You played/)
  assert.deepEqual(await tab.page.evaluate('[...progress].filter(Boolean)'), [])
})

test('a review whose download fails can be tried again', async (context) => {
  const tab = await (await site.visitor(context))('#games')
  await tab.page.context().route('**/*.weights', (route) => route.fulfill({ body: 'cut short' }))
  await tab.page.goto(site.address + link('review', { game: SLIP, side: 'dark' }))
  await tab.sees('could not be downloaded')
  await tab.page.context().unrouteAll()
  await tab.press('Try again')
  await tab.sees('You lost the game')
})

test('moves are numbered as in the record when light starts, and the game can be played on', async (context) => {
  const game = '[FEN "ox.../xo.o. o"] a2-c2 a1-c1 d1-b1'
  assert.match(native(`setrecord ${game}`, 'getrecord'), /1\.\.\. a2-c2 2\. a1-c1 d1-b1/)
  const tab = await (await site.visitor(context))(link('review', { game, side: 'dark' }))
  await tab.sees('You lost the game with move 2, a1-c1')
  await tab.sees('2. You played a1-c1')
  const numbers = await tab.page.locator('.moves li').evaluateAll((all) => all.map((item) => item.dataset.number ?? ''))
  assert.deepEqual(numbers, ['1.', '2.', ''])
  await tab.press('Play on from here')
  await tab.play('a1-e1')
  await tab.sees('You win!')
})

const PUZZLE = link('puzzles', { from: '6x6', seed: 5, grade: 3 })
const { fen, solution } = JSON.parse(native('setoption Seed 5', 'puzzle 3'))

async function score(tab) {
  const { grade, solved, tried } = (await tab.saved()).puzzles
  return { grade, solved, tried }
}

test('a puzzle refutes a wrong move, stays after a double tap on Done, and defends against the right one', async (context) => {
  const legal = native(`setboard ${fen}`, 'legal').split(' ')
  const tab = await (await site.visitor(context))(PUZZLE)
  await tab.sees('Find the only move that wins')
  await tab.play(legal.find((move) => move !== solution))
  await tab.press('Show why')
  await tab.page.getByRole('button', { name: 'Done' }).dblclick()
  await tab.sees('Try another move')
  assert.equal(await tab.board(), fen.split(' ')[0])
  await tab.play(solution)
  await tab.sees('Right! Now finish the game')
  assert.deepEqual(await score(tab), { grade: 1, solved: 0, tried: 1 })
  const board = await tab.board()
  await tab.page.reload()
  await tab.sees('Finish the game')
  assert.equal(await tab.board(), board)
})

test('a hinted puzzle counts once over a reload', async (context) => {
  const tab = await (await site.visitor(context))(PUZZLE)
  await tab.press('Hint')
  await tab.sees(`Hint: ${solution}`)
  await tab.page.reload()
  await tab.play(solution)
  await tab.sees('Right!')
  assert.deepEqual(await score(tab), { grade: 1, solved: 0, tried: 1 })
})

test('a right answer to an easier puzzle does not lower the grade', async (context) => {
  const tab = await (await site.visitor(context))()
  await tab.sees('Remove a dark stone')
  await tab.page.evaluate(() => localStorage.setItem('konane', localStorage.konane.replace('"grade":1', '"grade":5')))
  await tab.page.goto(site.address + PUZZLE)
  await tab.sees('Find the only move')
  await tab.play(solution)
  await tab.sees('Right!')
  assert.deepEqual(await score(tab), { grade: 5, solved: 1, tried: 1 })
})

test('a missed win comes back as a puzzle', async (context) => {
  const tab = await (await site.visitor(context))(link('review', { game: SLIP, side: 'dark' }))
  await tab.press('Play on from here')
  await tab.play('a1-c1')
  await tab.sees('You lose')
  await tab.page.goto(site.address + link('puzzles', { from: 'own' }))
  await tab.sees('Find the only move')
  assert.equal(await tab.board(), 'xo.o.')
  await tab.press('Next puzzle')
  await tab.sees('No missed win is left')
})
