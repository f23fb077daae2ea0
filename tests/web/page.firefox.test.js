// The main path in Firefox, which is $FIREFOX. Start this with ./run.

const assert = require('node:assert/strict')
const { test } = require('node:test')
// Playwright drives only its own build of Firefox.
const puppeteer = require('puppeteer-core')
const { latest, openSite, playOn } = require('./player.js')
const { PATIENCE_MS, Tab } = require('./site.js')

const site = openSite()
// Puppeteer turns the rest of Firefox's own traffic off.
const extraPrefsFirefox = {
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
}

class FirefoxTab extends Tab {
  sees(text) {
    const holds = (source) => [...document.querySelectorAll('main *')].some((part) => part.textContent.match(source))
    return this.page.waitForFunction(holds, { polling: 50 }, text.source ?? text)
  }

  press(name) {
    return this.page.locator(`::-p-xpath((//button|//a)[.="${name}"])`).click()
  }
}

test('a streak game, its review, a side line, a hint and a puzzle', async (context) => {
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: process.env.FIREFOX,
    extraPrefsFirefox,
    timeout: PATIENCE_MS,
  })
  context.after(() => browser.close())
  const [tab, faults] = [new FirefoxTab(await browser.newPage()), []]
  tab.page.setDefaultTimeout(PATIENCE_MS)
  tab.page.on('pageerror', (error) => faults.push(error.message))
  await tab.page.evaluateOnNewDocument('Math.random = () => 0')
  await tab.page.goto(site.address)
  await playOn(tab)
  await tab.page.reload()
  await tab.sees('You win!')
  await tab.press('Review')
  await tab.sees('Your chance')
  await tab.page.keyboard.press('Home')
  await tab.press('Analyse')
  await tab.play('a1')
  await tab.sees('Side line')
  await tab.sees(/with best play|at depth/)
  await tab.press('Games')
  await tab.sees('Streak · Won')
  await tab.press('Play')
  await tab.press('Next game')
  await tab.sees('looks 2 moves ahead')
  await tab.press('Hint')
  await tab.press('Go on')
  await tab.sees(/^Hint: /)
  assert.equal((await latest(tab)).counts, false)
  await tab.press('Puzzles')
  await tab.sees('Find the only move')
  assert.deepEqual(faults, [])
})
