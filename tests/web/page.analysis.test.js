// Analysis and the editor, and what is opened and shared there. Start this with ./run.

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const { link, native, openSite, saves, SLIP, visitScreen } = require('./player.js')

const site = openSite()

const RESIGNED = '[Dark "Ana"] [Light "Bo"] [Termination "resignation"] 1. c3 d3 2. a3-c3 1-0'

async function opens(tab, text) {
  await tab.press('Open…')
  await tab.page.getByLabel('Or its text').fill(text)
  await tab.press('Open')
}

test('an analysis streams, follows the moves, and opens an SGF file', async (context) => {
  const tab = await (await site.visitor(context))(link('analysis', { game: '[Size "12"] a1 a2' }))
  await tab.sees(/%, at depth \d/)
  await tab.page.locator('.lines button').first().click()
  await tab.sees('Dark played')
  await tab.sees(/%, at depth \d/)
  await opens(tab, '1. c3 z9')
  await tab.sees(/Cannot read record: line 1/)
  const sgf = path.join(__dirname, '../data/cases/gogui.sgf')
  const buffer = Buffer.from(`\ufeff${fs.readFileSync(sgf, 'utf8')}`, 'utf16le')
  await tab.page.getByLabel('SGF file').setInputFiles({ name: 'game.sgf', mimeType: 'text/plain', buffer })
  await tab.press('Open')
  const state = JSON.parse(native(`load "${sgf}"`, 'state'))
  await tab.sees(new RegExp(`(played|removed) ${state.moves.at(-1)}\\.`))
  assert.equal(await tab.board(), state.fen.split(' ')[0])
})

test('another move, in a game’s middle or at its end, is a side line', async (context) => {
  const tab = await (await site.visitor(context))(link('analysis', { game: RESIGNED }))
  await tab.play('b5-b3')
  await tab.sees('Side line: Dark to move')
  await tab.press('Back to the game')
  await tab.sees(/^Light to move/)
  await tab.press('c3')
  await tab.sees('Dark removed c3')
  for (const move of ['c4', 'c1-c3']) await tab.play(move)
  await tab.sees('Dark played c1-c3')
  await tab.page.reload()
  await tab.sees('Side line: Light to move')
  await tab.sees('Ana against Bo · Dark wins. Light resigned.')
  await tab.press('2… b5-b3')
  await tab.sees('Light played b5-b3')
  await tab.press('Share…')
  const record = await saves(tab, 'Save the record')
  assert.match(record, /"resignation".*\n1\. c3 d3 \(1\.\.\. c4 2\. c1-c3\) 2\. a3-c3 \(2\. a3-c3 b5-b3\) 1-0\n/s)

  await tab.press('Done')
  await tab.page.goto(site.address + link('analysis', { game: record }))
  await tab.sees(/^Light to move/)
  await tab.press('1… c4 c1-c3')
  await tab.sees('Light removed c4')
  await tab.press('Next')
  await tab.sees('Dark played c1-c3')
  await tab.press('Share…')
  assert.equal(await saves(tab, 'Save the record'), record)
})

test('side lines are still there after a review', async (context) => {
  const tab = await (await site.visitor(context))(link('analysis', { game: SLIP, ply: 0 }))
  await tab.play('a1-e1')
  for (const name of ['Back to the game', 'Review', 'Analyse', '1. a1-c1-e1']) await tab.press(name)
  await tab.sees('Side line: Light has no move')
})

test('moves from a bare position make a game, which the menu comes back to', async (context) => {
  const tab = await (await site.visitor(context))('#analysis')
  for (const move of ['c3', 'd3', 'a3-c3']) await tab.play(move)
  await tab.sees('Dark played a3-c3')
  await tab.press('Back')
  await tab.sees('Light removed d3')
  await visitScreen(tab, 'Puzzles')
  await tab.sees('Find the only move')
  const puzzle = await tab.board()
  await tab.page.reload()
  await visitScreen(tab, 'Analysis')
  await tab.sees('Light removed d3')
  await tab.press('Next')
  await tab.sees('Dark played a3-c3')
  await tab.play('b5-b3')
  await tab.sees(/^Dark to move/)
  await visitScreen(tab, 'Puzzles')
  await tab.sees('Find the only move')
  assert.equal(await tab.board(), puzzle)
})

test('Open names the board, takes a size, and asks whose turn it is', async (context) => {
  const tab = await (await site.visitor(context))('#analysis')
  await opens(tab, 'd4 d5 d2-d4')
  await tab.sees('It is read on 6×6')
  await tab.press('Open…')
  await tab.page.getByLabel('Or its text').fill('d4 d5 d2-d4')
  await tab.page.getByLabel('Size').fill('8')
  await tab.press('Open')
  await tab.sees(/^8×8/)
  await opens(tab, 'ox...\nxo.o.')
  await tab.page.getByLabel('Whose turn').selectOption('light')
  assert.doesNotMatch(await tab.page.getByRole('dialog').textContent(), /--/)
  await tab.press('Open')
  await tab.sees(/^5×2/)
  await tab.sees('Light to move')
  assert.equal(await tab.page.locator('#notice').textContent(), '')
})

test('Open shows the reader’s warning, and finds a good game after a faulty one', async (context) => {
  const tab = await (await site.visitor(context))('#analysis')
  const buffer = Buffer.from('[Size "6"]\n\n1. c3 oops *\n\n[Dark "José"]\n\n1. a1 a2 *\n', 'latin1')
  await tab.press('Open…')
  await tab.page.getByLabel('SGF file').setInputFiles({ name: 'games.pgn', mimeType: 'text/plain', buffer })
  await tab.press('Open')
  await tab.sees(/line 3: 'oops'.* Game 2 is sound/)
  await tab.press('Open')
  await tab.sees('line 5 is not valid UTF-8')
  await tab.sees('Light removed a2')
  assert.match(await tab.board(), /\.xoxox\/\.oxoxo$/)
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

test('the editor keeps a position where it fits another size, and undoes', async (context) => {
  const tab = await (await site.visitor(context))(link('editor', { game: 'xo.o/ox.. o' }))
  const hasWidth = (width) =>
    tab.page.waitForFunction((count) => document.querySelectorAll('[data-at]').length === count, 2 * width)
  await tab.sees('Tap a square')
  for (const [width, board] of [
    [1, 'x/o'],
    [6, 'xo.o../ox....'],
    [3, 'xo./ox.'],
  ]) {
    await tab.page.getByLabel('Width').fill(String(width))
    await hasWidth(width)
    assert.equal(await tab.board(), board)
  }
  await tab.tap('c1')
  assert.equal(await tab.board(), 'xo./oxo')
  for (const board of ['xo./ox.', 'xo.o/ox..']) {
    await tab.press('Undo')
    assert.equal(await tab.board(), board)
  }
  assert.equal(await tab.page.getByLabel('Width').inputValue(), '4')
})

test('a game is shared as a link, a record and a diagram, and its text stays text', async (context) => {
  const name = '<img src=x onerror=alert(1)>'
  const tab = await (await site.visitor(context))(link('analysis', { game: `[Dark "${name}"] c3 d3 a3-c3`, ply: 2 }))
  await tab.page.locator('.arrow').waitFor()
  await tab.press('Share…')
  const address = new URL(await tab.page.getByRole('textbox', { name: 'Link to the game' }).inputValue())
  const state = JSON.parse(native(`setrecord ${JSON.stringify(await saves(tab, 'Save the record'))}`, 'state'))
  assert.deepEqual([state.moves, state.tags.Dark], [['c3', 'd3', 'a3-c3'], name])
  const diagram = await saves(tab, 'Save a diagram')
  assert.equal(diagram.match(/fill="url\(#[-\w]+-dark\)"/g).length, 17)
  assert.match(diagram, />Dark to move</)
  assert.doesNotMatch(diagram, /var\(|127\.0\.0\.1|rgb\(25, 193, 91\)/)

  const friend = await (await site.visitor(context))(address.hash)
  await friend.sees(`${name} against Light`)
  assert.equal(await friend.board(), await tab.board())
  await friend.page.goto(site.address + link('analysis', { game: name }))
  await friend.sees('Cannot read record')
})
