// The page with no network, and across releases. Start this with ./run.

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const { after, beforeEach, test } = require('node:test')
const { setTimeout } = require('node:timers/promises')
const { SITE } = require('./bench.js')
const { link, openSite } = require('./player.js')
const { PATIENCE_MS, Site, Tab } = require('./site.js')

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'konane-'))
const site = openSite()
const unplugged = (_, response) => response.destroy()

beforeEach(() => Object.assign(site, { root: SITE, intercept: () => false, served: new Map() }))
after(() => fs.rmSync(folder, { recursive: true }))

async function visitor(test) {
  const context = await site.browser.newContext({ reducedMotion: 'reduce' })
  context.setDefaultTimeout(PATIENCE_MS)
  test.after(() => context.close())
  return async (hash = '') => {
    const page = await context.newPage()
    await page.goto(site.address + hash)
    return new Tab(page)
  }
}

async function until(holds) {
  for (const deadline = Date.now() + PATIENCE_MS; !(await holds()); await setTimeout(50)) {
    assert.ok(Date.now() < deadline, String(holds))
  }
}

// The paths in each cache of a release.
function kept(tab) {
  return tab.page.evaluate(async () => {
    const names = (await caches.keys()).filter((name) => !name.endsWith('tabs'))
    const paths = async (name) => (await (await caches.open(name)).keys()).map(({ url }) => new URL(url).pathname)
    return Promise.all(names.map(paths))
  })
}

function keeps(tab, ...names) {
  return until(async () => {
    const paths = (await kept(tab)).flat()
    const isReady = await tab.page.evaluate('navigator.serviceWorker.controller?.state === "activated"')
    return isReady && names.every((name) => paths.some((one) => one.endsWith(name)))
  })
}

// The tab's own module, on a new engine.
function ask(tab, ...commands) {
  return tab.page.evaluate(async (commands) => {
    const engine = await (await import('/konane.js')).start()
    const replies = await Promise.all(commands.map((command) => engine.send(command).catch(String)))
    engine.close()
    return replies.at(-1)
  }, commands)
}

function analysisOf(size) {
  return link('analysis', { game: `[Size "${size}"] *` })
}

// A copy of the site in which every script says whose it is, and every file of the engine has moved.
function release(name) {
  const root = path.join(folder, name)
  if (fs.existsSync(root)) return root
  const edit = (file, change) =>
    fs.writeFileSync(path.join(root, file), change(fs.readFileSync(path.join(root, file), 'utf8')))
  fs.cpSync(SITE, root, { recursive: true })
  for (const file of fs.readdirSync(root, { recursive: true }).filter((file) => file.endsWith('.js'))) {
    edit(file, (text) => `${text};(globalThis.releases ??= new Set()).add('${name}')`)
  }
  edit('index.html', (text) => text.replace('<html', `<html data-release="${name}"`))
  edit('files.js', (text) => text.replaceAll("URL('konane/", `URL('konane/${name}-`))
  for (const hash of fs.readdirSync(path.join(root, 'konane'))) {
    fs.renameSync(path.join(root, 'konane', hash), path.join(root, 'konane', `${name}-${hash}`))
  }
  const script =
    "import pathlib, runpy, sys; runpy.run_path(sys.argv[1])['add_service_worker'](pathlib.Path(sys.argv[2]))"
  execFileSync('python3', ['-c', script, path.join(__dirname, '../../scripts/build-web'), root])
  return root
}

async function releasesIn(tab) {
  await tab.page.locator('[data-at=a1]').waitFor()
  return tab.page.evaluate('[...releases.add(document.documentElement.dataset.release)]')
}

test('after one visit the streak, its hints and its review need no network', async (context) => {
  let firstDownload
  site.intercept = (name) => {
    if (name === '/service-worker.js') firstDownload ??= site.compressedBytes()
  }
  const visit = await visitor(context)
  const first = await visit()
  await keeps(first)
  assert.ok(firstDownload < 1e6, `${firstDownload} bytes`)
  const data = [...site.served.keys()].map((name) => path.basename(name)).filter((name) => /weights|book/.test(name))
  assert.deepEqual(data.sort(), ['6x6.book', 'play-narrow.weights', 'proof-6x6.weights'])
  await first.page.close()

  site.intercept = unplugged
  const tab = await visit('?from=a-friend')
  await tab.play('c3')
  await tab.sees('Your move')
  await tab.press('Hint')
  await tab.press('Go on')
  await tab.sees(/^Hint: /)
  const game = '[Size "6x6"] c3 d3 a3-c3 b5-b3 *'
  await (await visit(`index.html${link('review', { game })}`)).sees(/is a good try|wins with best play/)
})

test('a board that has been shown needs no network, and another says what it lacks', async (context) => {
  const visit = await visitor(context)
  const first = await visit(link('editor', { game: '[Size "10x10"] *' }))
  await keeps(first, 'play-large.weights', 'proof-large.weights')
  site.intercept = unplugged
  assert.match(await ask(await visit(), 'newgame 10', 'explain'), /"move":/)
  const tab = await visit(analysisOf('8x8'))
  await tab.sees(/could not be downloaded: there is no connection/)

  site.intercept = () => false
  await tab.page.evaluate("dispatchEvent(new Event('online'))")
  await keeps(tab, '8x8.book', 'play-8x8.weights', 'proof-8x8.weights')
})

test('a new release replaces the old one whole, and an old tab keeps its own', async (context) => {
  site.intercept = (_, response) => !response.setHeader('Cache-Control', 'max-age=600')
  site.root = release('old')
  const visit = await visitor(context)
  const old = await visit(analysisOf('10x10'))
  await keeps(old, 'play-large.weights', 'proof-large.weights')

  site.root = release('new')
  const tab = await visit()
  assert.deepEqual(await releasesIn(tab), ['old'])
  for (const each of [tab, old]) await each.sees('A new version is ready')
  assert.match(await ask(old, 'newgame 8', 'hint'), /^DownloadError: .* Reload the page/)

  site.intercept = unplugged
  await tab.page.reload()
  assert.deepEqual(await releasesIn(tab), ['new'])
  for (const each of [tab, old]) assert.match(await ask(each, 'newgame 10', 'explain'), /"move":/)
  await old.page.evaluate("import('/board.js?again')")
  assert.deepEqual(await releasesIn(old), ['old'])

  await old.page.close()
  await tab.page.reload()
  await until(async () => (await kept(tab)).length === 1)
  assert.doesNotMatch((await kept(tab)).join(), /old-/)
})

test('a release that is half uploaded is not taken', async (context) => {
  site.root = release('old')
  const tab = await (await visitor(context))()
  await keeps(tab)
  site.root = release('new')
  site.intercept = (name, response) =>
    name === '/board.js' && response.end(fs.readFileSync(path.join(release('old'), name)))
  const outcome = await tab.page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready
    while (!registration.installing) await registration.update()
    const next = registration.installing
    return new Promise((resolve) => next.addEventListener('statechange', () => resolve(next.state)))
  })
  assert.equal(outcome, 'redundant')
  await tab.page.reload()
  assert.deepEqual(await releasesIn(tab), ['old'])

  site.intercept = () => false
  await until(() =>
    tab.page.evaluate('navigator.serviceWorker.ready.then((one) => one.update()).then((one) => !!one.waiting)'),
  )
  await tab.page.reload()
  assert.deepEqual(await releasesIn(tab), ['new'])
})

test('Chromium finds the page installable', async (context) => {
  // It installs nothing from a private window, which any other context is.
  const profile = await site.browser.browserType().launchPersistentContext(path.join(folder, 'profile'), Site.LAUNCH)
  context.after(() => profile.close())
  const page = await profile.newPage()
  await page.goto(site.address)
  const session = await profile.newCDPSession(page)
  assert.deepEqual(await session.send('Page.getInstallabilityErrors'), { installabilityErrors: [] })
})
