// The npm package, installed from its tarball and used as people do. Start this with ./run.

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const fs = require('node:fs')
const os = require('node:os')
const path = require('node:path')
const { after, before, test } = require('node:test')
const { pathToFileURL } = require('node:url')
const esbuild = require('esbuild')
const { SITE } = require('./bench.js')
const { PATIENCE_MS, Site } = require('./site.js')

const FILES_OF_8X8 = ['8x8.book', 'play-8x8.weights', 'proof-8x8.weights']
const project = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'konane-')))
const site = new Site()

function run(program, ...parts) {
  return execFileSync(program, parts, { cwd: project, encoding: 'utf8', stdio: 'pipe' }).trim()
}

function write(name, text) {
  fs.writeFileSync(path.join(project, name), text)
}

function installed(file) {
  const folder = path.join(project, 'node_modules/konane')
  const names = fs.readdirSync(folder, { recursive: true })
  const name = names.find((name) => name.endsWith(file))
  return path.join(folder, name)
}

before(async () => {
  write('package.json', '{"type": "module"}')
  run('npm', 'install', '--offline', '--no-audit', `./${run('npm', 'pack', SITE)}`)
  fs.copyFileSync(path.join(__dirname, '../data/cases/bundled-page.js'), path.join(project, 'page.js'))
  write('index.html', '<script type="module" src="page.js"></script>')
  write('empty.html', '')
  site.root = project
  await site.open()
})

after(async () => {
  await site.close()
  fs.rmSync(project, { recursive: true })
})

async function newPage(context) {
  const page = await site.browser.newPage()
  context.after(() => page.close())
  page.setDefaultTimeout(PATIENCE_MS)
  return page
}

// The page plays its move, with the files of its board and no others.
async function assertRuns(context, address) {
  const [page, files] = [await newPage(context), []]
  page.on('request', (request) => files.push(...(/[^/]+\.(weights|book)$/.exec(request.url()) ?? []).slice(0, 1)))
  await page.goto(address)
  await page.waitForFunction('document.title')
  assert.equal(await page.title(), 'ok d2-d4')
  assert.deepEqual(files.map((name) => name.replace(/-[\w-]{8}\./, '.')).sort(), FILES_OF_8X8)
}

for (const name of ['vite7', 'vite']) {
  const settings = { root: project, base: './', logLevel: 'warn', cacheDir: `node_modules/.${name}` }
  const load = () => import(pathToFileURL(require.resolve(name)))

  test(`${name} builds a page`, async (context) => {
    await (await load()).build({ ...settings, build: { outDir: name } })
    await assertRuns(context, `${site.address}${name}/`)
  })

  test(`${name} serves a page in development`, async (context) => {
    const vite = await (await load()).createServer({
      ...settings,
      mode: 'development',
      server: { host: '127.0.0.1', port: 0 },
      optimizeDeps: { entries: 'index.html' },
    })
    context.after(() => vite.close())
    await vite.listen()
    await assertRuns(context, vite.resolvedUrls.local[0])
  })
}

for (const [format, type] of Object.entries({ esm: 'module', iife: '' })) {
  test(`esbuild builds a page as ${format}, with its one option`, async (context) => {
    const loader = { '.wasm': 'file', '.weights': 'file', '.book': 'file' }
    await esbuild.build({
      absWorkingDir: project,
      entryPoints: ['page.js'],
      bundle: true,
      outdir: format,
      format,
      loader,
    })
    write(`${format}.html`, `<script type="${type}" src="${format}/page.js"></script>`)
    await assertRuns(context, `${site.address}${format}.html`)
  })
}

test('a plain page imports it from its own origin, or from another', async (context) => {
  site.intercept = (_, response) => !response.setHeader('Access-Control-Allow-Origin', '*')
  const imports = { konane: `${site.address}node_modules/konane/konane.js` }
  write(
    'plain.html',
    `<script type=importmap>${JSON.stringify({ imports })}</script><script type=module src=page.js></script>`,
  )
  for (const host of ['127.0.0.1', 'localhost']) {
    await assertRuns(context, `${site.address.replace('127.0.0.1', host)}plain.html`)
  }
})

test('a command whose download fails is refused, changes nothing, and can be sent again', async (context) => {
  const page = await newPage(context)
  await page.clock.install()
  await page.goto(`${site.address}empty.html`)
  await page.evaluate(async () => {
    const { start, RefusedError } = await import('/node_modules/konane/konane.js')
    const engine = await start()
    const refusal = (error) => `${error instanceof RefusedError} ${error.name}: ${error.message}`
    window.shares = []
    window.send = (line) => engine.send(line, undefined, (share) => window.shares.push(share)).catch(refusal)
  })
  const send = (...lines) => page.evaluate((lines) => Promise.all(lines.map(window.send)), lines)
  const fail = (fault) => {
    site.intercept = (name, response) => name.endsWith('play-8x8.weights') && [fault(response)]
  }
  const refusal = (cause) => `true DownloadError: cannot download play-8x8.weights: ${cause}`
  const setUp = ['newgame 8', 'play d4', 'play d5', 'setdepth 4']
  const [state] = (await send(...setUp, 'state')).slice(-1)

  for (const [fault, cause] of [
    [(response) => response.destroy(), 'there is no connection'],
    [(response) => response.write('half', () => response.destroy()), 'there is no connection'],
    [(response) => response.writeHead(503).end(), 'the site answered with error 503'],
    [
      (response) => response.writeHead(404).end(),
      'the site does not have it, and may have been updated. Reload the page',
    ],
    [
      (response) => response.setHeader('Cache-Control', 'max-age=999').end('<html>'),
      'something else came in its place',
    ],
  ]) {
    fail(fault)
    assert.deepEqual(await send('genmove', 'state'), [refusal(cause), state])
  }
  for (const command of [
    'hint level 3',
    'hint level 20',
    'analyze',
    'analyze-live',
    'solve',
    'explain',
    'review',
    'puzzle',
  ]) {
    assert.deepEqual(await send(command, 'state'), [refusal('something else came in its place'), state], command)
  }
  assert.match((await send('hint depth 2'))[0], /-d4$/, 'the streak needs no file')

  for (const start of ['', 'half']) {
    await page.evaluate('shares = []')
    const asked = new Promise((resolve) => fail((response) => resolve(start && response.write(start))))
    const replies = send('genmove', 'state')
    await asked
    if (start) await page.waitForFunction('shares.at(-1) > 0')
    await page.clock.fastForward(15_000)
    assert.deepEqual(await replies, [refusal('nothing came for 15 seconds'), state])
  }

  site.intercept = () => false
  const native = execFileSync(process.env.KONANE, ['--threads=1'], { input: [...setUp, 'genmove'].join('\n') })
  assert.deepEqual(await send('genmove'), [native.toString().trim().split('= ').at(-1)])
  assert.equal(await page.evaluate('shares.at(-1)'), 1)
})

test("the engine does not name its builder's home", () => {
  const wasm = fs.readFileSync(installed('konane.wasm'))
  assert.ok(!wasm.includes(process.env.CARGO_HOME ?? path.join(os.homedir(), '.cargo')))
})

test('Node runs it and exits, and says which file it lacks', () => {
  const script = "import { start } from 'konane'; console.log(await (await start()).send('solve'))"
  const solve = () => run(process.execPath, '--input-type=module', '--eval', script)
  assert.equal(solve(), 'light')
  fs.rmSync(installed('6x6.book'))
  assert.throws(solve, /DownloadError: cannot download 6x6\.book: ENOENT/)
})
