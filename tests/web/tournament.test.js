// The page of `konane match --html`, in a real browser. Start this with ./run.

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const { after, before, test } = require('node:test')
const { pathToFileURL } = require('node:url')
const { chromium } = require('playwright-core')

const ODD_NAME = '</script><img src=x onerror=alert(1)>&amp;<!--'
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'konane-'))
let browser

function konane(parts, input = '') {
  return execFileSync(process.env.KONANE, parts, { cwd: folder, input, encoding: 'utf8', stdio: 'pipe' })
}

// Opens a page, and fails the test if it has an error or asks for anything but itself.
async function open(context, file, hash = '') {
  const page = await browser.newPage({ viewport: { width: 360, height: 700 } })
  const [address, faults] = [pathToFileURL(path.join(folder, file)).href, []]
  page.on('pageerror', (error) => faults.push(error.message))
  page.on('console', (message) => faults.push(message.text()))
  page.on('request', (request) => request.url().startsWith(address) || faults.push(request.url()))
  context.after(() => assert.deepEqual(faults, []))
  await page.clock.install()
  await page.goto(address + hash)
  return page
}

// The squares that match a selector, sorted.
function squares(page, selector) {
  return page.locator(selector).evaluateAll((groups) => groups.map((group) => group.dataset.square).sort())
}

function stonesIn(fen, letter) {
  const ranks = fen.split(' ')[0].split('/').reverse()
  const named = (rank, index) =>
    [...rank].map((held, file) => held === letter && `${(file + 10).toString(36)}${index + 1}`)
  return ranks.flatMap(named).filter(Boolean).sort()
}

before(async () => {
  const flags = ['--disable-background-networking', '--disable-component-update']
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: flags })
  const entrants = ['name=deep depth=4', `"name=${ODD_NAME}" depth=2`, 'name=shallow depth=1']
  konane([
    'match',
    ...entrants,
    ...'--size 10x7 --games 20 --threads 1 --hash 1 --out games --html event.html'.split(' '),
  ])
})

after(async () => {
  await browser?.close()
  fs.rmSync(folder, { recursive: true })
})

test('the tables are those of the report, names stay text, and it fits a phone', async (context) => {
  const page = await open(context, 'event.html')
  const { engines } = JSON.parse(konane(['match', '--report', 'games', '--json']))
  engines.sort((one, other) => other.rating.value - one.rating.value)
  const column = (number) => page.locator(`#standings tbody tr > :nth-child(${number})`).allTextContents()
  assert.deepEqual(
    await column(2),
    engines.map((engine) => engine.name),
  )
  assert.deepEqual(
    await column(5),
    engines.map((engine) => String(engine.wins)),
  )
  assert.equal(await page.locator('#list .player').nth(1).textContent(), `light: ${ODD_NAME}`)
  assert.equal(await page.locator('img').count(), 0)
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360)
})

test('each step through a game shows the board and the captures that the engine gives', async (context) => {
  const page = await open(context, 'event.html', '#game=55&ply=0')
  const stateAt = (ply) => JSON.parse(konane([], `load games 55\ngoto ${ply}\nstate\n`).match(/\{.*\}/)[0])
  const { moves } = stateAt(0)
  assert.ok(
    moves.some((move) => move.split('-').length > 2),
    'the game has a chain',
  )
  await page.locator('#forward').focus()
  for (let ply = 0; ply <= moves.length; ply++) {
    const state = stateAt(ply)
    assert.deepEqual(await squares(page, '[data-stone=dark]'), stonesIn(state.fen, 'x'))
    assert.deepEqual(await squares(page, '[data-stone=light]'), stonesIn(state.fen, 'o'))
    assert.equal(await page.locator('.capture').count(), state.last_captures.length)
    await page.keyboard.press(ply % 2 ? 'ArrowRight' : 'Enter')
  }
  await page.reload()
  assert.match(await page.locator('#comment').textContent(), new RegExp(`^Move ${moves.length} of .* ms$`))
  assert.equal(await page.locator('#range').textContent(), '51–60 of 60')
})

test('a result in the cross table leads to its games', async (context) => {
  const page = await open(context, 'event.html', '#engine=99&game=x')
  const cell = page
    .locator('#cross tr', { has: page.getByRole('rowheader', { name: 'deep' }) })
    .getByRole('link')
    .last()
  await cell.click()
  await page.getByText('1–20 of 20').waitFor()
  const wins = await page.locator('#list strong', { hasText: 'deep' }).count()
  assert.equal(await cell.textContent(), `${wins}–${20 - wins}`)
  await page.getByLabel('Only forfeits').check()
  assert.equal(await page.locator('#range').textContent(), 'No games')
  assert.equal(await page.locator('#viewer').isVisible(), false)
})

test('games from elsewhere are shown, on any board and with any end', async (context) => {
  const tags = '[Dark "a"] [Light "b"]'
  const forfeit = `${tags} [Size "25"] [Termination "time"] [Reason "gave <b>no</b> move"] a1 1-0`
  fs.writeFileSync(path.join(folder, 'other'), `${tags} [FEN "ox.x. o"] a1-e1 0-1\n${forfeit}`)
  konane(['match', '--report', 'other', '--html', 'other.html'])
  const page = await open(context, 'other.html', '#ply=1')
  assert.deepEqual([await squares(page, '[data-stone=light]'), await squares(page, '[data-stone=dark]')], [['e1'], []])
  await page.getByLabel('Only forfeits').check()
  assert.equal(await page.locator('#outcome').textContent(), 'a won, as b ran out of time.')
  assert.equal((await squares(page, '[data-square]')).length, 625)
})

test('the page of a match that is under way loads itself again', async (context) => {
  const [file, text] = [path.join(folder, 'live.html'), fs.readFileSync(path.join(folder, 'event.html'), 'utf8')]
  fs.writeFileSync(file, text.replace('<body>', '<body data-running>'))
  const page = await open(context, 'live.html')
  // An edited page is not replaced.
  fs.rmSync(file)
  konane(['match', '--report', 'games', '--html', 'live.html', '--title', 'Later'])
  await page.clock.fastForward(16_000)
  await page.getByRole('heading', { name: 'Later' }).waitFor()
})
