// The built page on a plain static host, in Chromium, and a player's hands.

const assert = require('node:assert/strict')
const fs = require('node:fs')
const http = require('node:http')
const path = require('node:path')
const zlib = require('node:zlib')
const { chromium } = require('playwright-core')
const { SITE } = require('./bench.js')

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' }
// Only a hung test waits this long.
const PATIENCE_MS = 120_000

class Site {
  static LAUNCH = {
    executablePath: process.env.CHROMIUM,
    args: ['--disable-background-networking', '--disable-component-update'],
  }
  // The files that were asked for, by name.
  served = new Map()
  root = SITE
  // Takes a request over, if it returns true.
  intercept = () => false

  async open() {
    this.server = http.createServer((request, response) => {
      const name = new URL(request.url, 'http://127.0.0.1').pathname.replace(/\/$/, '/index.html')
      if (this.intercept(name, response)) return
      fs.readFile(path.join(this.root, name), (error, bytes) => {
        if (!error) this.served.set(name, bytes)
        response.writeHead(error ? 404 : 200, { 'Content-Type': TYPES[path.extname(name)] ?? 'text/plain' }).end(bytes)
      })
    })
    await new Promise((resolve) => this.server.listen(0, '127.0.0.1', resolve))
    this.address = `http://127.0.0.1:${this.server.address().port}/`
    this.browser = await chromium.launch(Site.LAUNCH)
  }

  async close() {
    await this.browser.close()
    this.server.close()
  }

  compressedBytes() {
    return [...this.served.values()].reduce((sum, bytes) => sum + zlib.gzipSync(bytes).length, 0)
  }

  // A phone with storage of its own. The test fails if a page has an error, or asks anything of another host.
  async visitor(test, options = {}) {
    const phone = { viewport: { width: 360, height: 700 }, hasTouch: true, reducedMotion: 'reduce' }
    const [context, faults] = [await this.browser.newContext({ ...phone, ...options }), []]
    context.setDefaultTimeout(PATIENCE_MS)
    // As on plain HTTP, so that each request reaches the host. offline.test.js has the service worker.
    await context.addInitScript('delete Navigator.prototype.serviceWorker')
    context.on('weberror', (error) => faults.push(error.error().message))
    context.on('console', (message) => message.location().url.startsWith('blob:') || faults.push(message.text()))
    context.on('request', (request) => request.url().includes(this.address) || faults.push(request.url()))
    test.after(async () => {
      await context.close()
      assert.deepEqual(faults, [])
    })
    return async (hash = '') => {
      const page = await context.newPage()
      await page.goto(this.address + hash)
      return new Tab(page)
    }
  }
}

class Tab {
  constructor(page) {
    this.page = page
  }

  sees(text) {
    return this.page.getByText(text).filter({ visible: true }).first().waitFor()
  }

  press(name) {
    return this.page.getByRole('button', { name, exact: true }).last().click()
  }

  tap(square) {
    return this.page.locator(`[data-at=${square}]`).click()
  }

  async play(move) {
    const [from, ...landings] = move.split('-')
    await this.page.locator(`[data-at=${from}]:not([class=''])`).click()
    if (landings.length) await this.page.locator(`.landing[data-at=${landings.at(-1)}]`).click()
  }

  marked(role) {
    return this.page.locator(`.squares .${role}`).evaluateAll((all) => all.map((one) => one.dataset.at).sort())
  }

  // The board as a screen reader hears it, in the letters of a FEN.
  board() {
    const letter = (label) => (label.includes('dark') ? 'x' : label.includes('light') ? 'o' : '.')
    const labels = (rows) => rows.map((row) => [...row.querySelectorAll('button')].map((button) => button.ariaLabel))
    const rows = this.page.getByRole('row').evaluateAll(labels)
    return rows.then((rows) => rows.map((row) => row.map(letter).join('')).join('/'))
  }

  saved() {
    return this.page.evaluate(() => JSON.parse(localStorage.getItem('konane')))
  }
}

module.exports = { Site, Tab, PATIENCE_MS }
