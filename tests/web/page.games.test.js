// The list of games, and its storage. Start this with ./run.

const assert = require('node:assert/strict')
const fs = require('node:fs')
const path = require('node:path')
const { test } = require('node:test')
const { latest, movesOf, native, newGame, openSite, playOn, saves, standings, visitScreen } = require('./player.js')

const site = openSite()

const RELEASE_2 = fs.readFileSync(path.join(__dirname, '../data/page-storage-1.json'), 'utf8')

async function withStorage(context, text) {
  const tab = await (await site.visitor(context))('#games')
  await tab.page.evaluate((text) => localStorage.setItem('konane', text), text)
  await tab.page.reload()
  await tab.sees('Keep a copy')
  return tab
}

function rows(tab, list) {
  return tab.page.getByRole('list', { name: list, exact: true }).getByRole('listitem')
}

async function resign(tab) {
  await tab.press('Resign')
  await tab.page.getByRole('dialog').getByRole('button', { name: 'Resign' }).click()
}

function imports(tab, buffer) {
  return tab.page.locator('[type=file]').setInputFiles({ name: 'games.json', mimeType: 'application/json', buffer })
}

test('a game of two people, or at a level, resumes after the streak', async (context) => {
  const tab = await (await site.visitor(context))()
  const resumes = async (mode) => {
    const [board, { id }] = [await tab.board(), await latest(tab)]
    await tab.press('The streak')
    await tab.sees('Streak 0')
    await tab.press(mode)
    await tab.sees(/^Light played/)
    assert.deepEqual([await tab.board(), tab.page.url().split('id=')[1]], [board, id])
  }
  await newGame(tab, 'two', 6)
  await tab.sees(/^6×6$/)
  for (const move of ['c3', 'd3', 'a3-c3', 'b5-b3', 'b2-b4', 'd5-b5']) await tab.play(move)
  await tab.sees('Light played d5-b5')
  await resumes('Two people')
  await newGame(tab, 'level', 7)
  await playOn(tab, 3)
  await resumes('Levels')
  await newGame(tab, 'level', 5)
  await playOn(tab, 1)
  await visitScreen(tab, 'Games')
  await tab.sees('Keep a copy')
  assert.equal(await rows(tab, 'Unfinished').count(), 3)
})

test('after practice on another board, the streak is that of the player’s own ladder', async (context) => {
  const tab = await (await site.visitor(context))()
  await newGame(tab, 'streak', 1)
  await playOn(tab)
  await newGame(tab, 'level', 8, 'light')
  await tab.press('The streak')
  await tab.sees('1×1 as dark')
  await tab.sees('Streak 1')
})

test('a finished game keeps its result and its review, and the browser is asked to keep it', async (context) => {
  const tab = await (await site.visitor(context))()
  await tab.page.evaluate(() => {
    navigator.storage.persist = async () => Object.assign(globalThis, { asked: true })
  })
  await playOn(tab, 2)
  await resign(tab)
  await tab.sees('You lose')
  assert.equal(await tab.page.evaluate('globalThis.asked'), true)
  await tab.page.reload()
  await tab.sees('You resigned')
  await tab.press('Review')
  await tab.sees('as you resigned')
  await tab.page.goBack()
  await tab.sees('You lose')
  await tab.press('Next game')
  await tab.sees('Remove a dark stone')
  await visitScreen(tab, 'Games')
  await tab.sees('Streak · Lost')
  await tab.press('Share…')
  assert.match(await tab.page.getByRole('textbox', { name: 'Link to the game' }).inputValue(), /0-1/)
  await tab.press('Done')
  await tab.press('Review')
  await tab.sees('as you resigned')
  // The coach could not go through the game again without its weights.
  await tab.page.context().route('**/*.weights', (route) => route.fulfill({ body: 'cut short' }))
  await tab.page.reload()
  await tab.sees('as you resigned')
})

test('two tabs both show a loss, and each keeps the other’s results', async (context) => {
  const visit = await site.visitor(context)
  const first = await visit()
  await first.sees('Remove a dark stone')
  const [second, third] = [await visit(), await visit()]
  await first.play('c3')
  await second.sees(/^Your move/)
  await newGame(third, 'streak', 1)
  await third.play('a1')
  await third.sees('You win!')
  await resign(first)
  for (const tab of [first, second]) await tab.sees('You lose')
  const { ladders, games } = await first.saved()
  assert.deepEqual(standings({ ladders }), { '1x1 dark': { streak: 1, best: 1 }, '6x6 dark': { streak: 0, best: 0 } })
  assert.deepEqual(
    games.map(({ plies }) => plies),
    [2, 1],
  )
})

test('two tabs both show a loss that the engine’s move brings', async (context) => {
  const visit = await site.visitor(context)
  const first = await visit()
  await newGame(first, 'streak', 2)
  const second = await visit()
  await second.sees('2×2 as dark')
  await first.play('a1')
  for (const tab of [first, second]) await tab.sees('You have no move')
  assert.equal((await second.saved()).games.filter(({ result }) => result).length, 1)
})

test('storage of release 2 opens whole', async (context) => {
  const [old, tab] = [JSON.parse(RELEASE_2), await withStorage(context, RELEASE_2)]
  await tab.sees('Streak 2 · Best 2')
  const titles = await rows(tab, 'Finished').locator('strong').allTextContents()
  assert.deepEqual(titles, [
    'Practice · Lost',
    'Two people · Dark wins',
    'Streak · Lost',
    'Streak · Won',
    'Streak · Won',
  ])
  await tab.sees('8×8 as light against level 3 · 3 moves · resigned')
  await visitScreen(tab, 'Play')
  await tab.sees('Dark played f4-d4')
  await tab.press('The streak')
  await tab.sees('1×1 as dark')
  const { version, ladders, games, puzzles } = await tab.saved()
  assert.deepEqual([version, standings({ ladders }), puzzles], [2, old.ladders, { ...old.puzzles, counted: [] }])
  for (const { moves, ...game } of Object.values(old.games)) {
    const kept = games.find(({ id }) => id === game.id)
    assert.deepEqual([{ ...kept, ...game }, movesOf(kept)], [kept, moves])
  }
  const finished = games.filter(({ result }) => result)
  assert.deepEqual(
    finished.map(({ record }) => record),
    old.finished.map(({ record }) => record),
  )
  for (const { record, result, plies } of finished) {
    const state = JSON.parse(native(`setrecord ${JSON.stringify(record)}`, 'state'))
    assert.deepEqual([result, plies], [state.result, state.ply])
  }
})

test('an export is imported into another browser, whose own games stay', async (context) => {
  const exported = await saves(await withStorage(context, RELEASE_2), 'Export')
  const tab = await (await site.visitor(context))()
  await playOn(tab, 1)
  await visitScreen(tab, 'Games')
  const before = await tab.saved()
  for (const [text, notice] of [
    [exported.slice(0, -9), 'not a whole export'],
    ['{"version":3}', 'newer version'],
  ]) {
    await imports(tab, Buffer.from(text))
    await tab.sees(notice)
    assert.deepEqual(await tab.saved(), before)
  }
  await imports(tab, Buffer.from(exported))
  await tab.sees('8 new games')
  // As an editor on Windows saves it.
  await imports(
    tab,
    Buffer.from(`\ufeff${JSON.stringify(JSON.parse(exported), null, 2).replaceAll('\n', '\r\n')}`, 'utf16le'),
  )
  await tab.sees('0 new games')
  const { ladders, games, puzzles } = await tab.saved()
  assert.deepEqual([ladders, games.length, puzzles.tried], [JSON.parse(exported).ladders, 9, 1])
  assert.equal(games.filter(({ counts, result }) => counts && !result).length, 1)
})

test('an import undoes no loss, brings a later one, and gives a wiped browser its streak back', async (context) => {
  const tab = await withStorage(
    context,
    RELEASE_2.replace('"streak":0,"best":0', '"streak":3,"best":4').replace('"depth":1', '"depth":4'),
  )
  const older = Buffer.from(await saves(tab, 'Export'))
  await rows(tab, 'Ladders').filter({ hasText: '6×6' }).getByRole('button').click()
  await resign(tab)
  await tab.sees('You lose')
  await visitScreen(tab, 'Games')
  const later = Buffer.from(await saves(tab, 'Export'))
  const after = async (tab, file) => {
    await imports(tab, file)
    await tab.sees('Imported')
    await tab.press('Dismiss')
    const saved = await tab.saved()
    return [standings(saved)['6x6 dark'], saved.games.filter(({ counts, result }) => counts && !result).length]
  }
  assert.deepEqual(await after(tab, older), [{ streak: 0, best: 4 }, 0])

  const wiped = await (await site.visitor(context))()
  await playOn(wiped, 1)
  await resign(wiped)
  await wiped.sees('You lose')
  await visitScreen(wiped, 'Games')
  assert.deepEqual(await after(wiped, older), [{ streak: 3, best: 4 }, 1])
  assert.deepEqual(await after(await withStorage(context, older.toString()), later), [{ streak: 0, best: 4 }, 0])
})

test('full storage says so beside other notices, and saves all once there is room', async (context) => {
  const tab = await withStorage(context, '{"version":2')
  await tab.page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.setItem(`filler ${size}`, 'x'.repeat(size))
      } catch {}
    }
  })
  await imports(tab, Buffer.from(RELEASE_2))
  for (const notice of ['8 new games', 'storage is full']) await tab.sees(notice)
  await tab.page.evaluate(() => localStorage.clear())
  await tab.press('Resume')
  await resign(tab)
  await tab.sees('resigned')
  assert.equal((await tab.saved()).games.length, 8)
  assert.equal(await tab.page.getByText('storage is full').count(), 0)
})

test('a browser that blocks storage, and so locks, still plays and exports', async (context) => {
  const tab = await (await site.visitor(context))('#games')
  await tab.page.addInitScript(() => {
    const refuse = () => {
      throw new DOMException('Access is denied', 'SecurityError')
    }
    for (const name of ['localStorage', 'sessionStorage']) Object.defineProperty(window, name, { get: refuse })
    navigator.locks.request = async () => refuse()
  })
  await tab.page.reload()
  await visitScreen(tab, 'Play')
  await tab.play('c3')
  for (const text of ['Your move', 'does not let the page save']) await tab.sees(text)
  await visitScreen(tab, 'Games')
  assert.equal(JSON.parse(await saves(tab, 'Export')).games[0].plies, 2)
})

test('a game that cannot be read is kept, and does not hold up its ladder', async (context) => {
  const tab = await withStorage(context, RELEASE_2.replace('"d6-f6","d5-f5"', '"d6-f6","a1-a3"'))
  await rows(tab, 'Ladders').filter({ hasText: '6×6' }).getByRole('button').click()
  await tab.sees('That game cannot go on')
  await tab.sees('Remove a dark stone')
  assert.ok((await tab.saved()).games.some(({ record }) => record.includes('a1-a3')))
})

test('stored data that is damaged is set aside, and a newer version is left alone', async (context) => {
  const tab = await (await site.visitor(context))()
  await tab.sees('Remove a dark stone')
  const entries = () => tab.page.evaluate(() => Object.values(localStorage))
  for (const [text, notice] of [
    ['{"version":3}', 'newer version'],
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
