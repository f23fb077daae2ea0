// The board under a finger and under the keys. Start this with ./run.

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { link, native, openSite } = require('./player.js')

const site = openSite()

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

// A whole game on 18x18.
function largeGame(seed) {
  const turns = [
    'newgame 18',
    'setoption Style classic',
    'setdepth 1',
    `setoption Seed ${seed}`,
    ...Array(324).fill('genmove'),
  ]
  const { moves } = JSON.parse(native(...turns, 'state'))
  return { moves, record: `[Size "18"] ${moves.join(' ')}` }
}

// Taps whose errors are normal, with a deviation of 6 pixels across and down.
function shakyHand() {
  let seed = 1
  const random = () => {
    seed = (seed * 48271) % 2147483647
    return seed / 2147483647
  }
  const error = () => 6 * Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random())
  return { random, error }
}

async function touch(tab, square, [across, down] = [0, 0]) {
  const { x, y, width, height } = await tab.page.locator(`[data-at=${square}]`).boundingBox()
  await tab.page.touchscreen.tap(x + width / 2 + across, y + height / 2 + down)
}

test('scattered taps on 18x18 make 97% of moves at the first try, and no wrong one', async (context) => {
  const tab = await (await site.visitor(context))(link('editor', { game: '[Size "18"] *' }))
  await tab.sees('Tap a square')
  const { record, moves } = largeGame(1)
  const { random, error } = shakyHand()
  const tries = Array.from({ length: 4 * moves.length }, () => [random(), ...Array.from({ length: 10 }, error)])
  // A board of the page's own takes the screen's place, so that each position can be tried many times, and quickly.
  const tally = await tab.page.evaluate(
    async ({ record, tries }) => {
      const [{ TouchBoard }, { look }] = [await import('/app/touch-board.js'), await import('/app/client.js')]
      const [board, tally] = [new TouchBoard(), { atOnce: 0, shown: 0, confirmed: 0, missed: 0, wrong: 0 }]
      document.querySelector('.touch-board').replaceWith(board.element)
      let played, proposed, isLikely
      board.onMove = (move) => {
        played = move
      }
      board.onSelect = (move, likely) => {
        proposed = move
        isLikely = likely
      }
      const tap = (square, across, down) => {
        const { x, y, width, height } = board.element.querySelector(`[data-at=${square}]`).getBoundingClientRect()
        const [clientX, clientY] = [x + width / 2 + across, y + height / 2 + down]
        document
          .elementFromPoint(clientX, clientY)
          .dispatchEvent(new MouseEvent('click', { clientX, clientY, detail: 1, bubbles: true }))
      }
      let state
      for (const [index, [choice, ...errors]] of tries.entries()) {
        if (index % 4 === 0) state = await look({ record, ply: index / 4 })
        const move = state.legal[Math.floor(choice * state.legal.length)]
        const ends = [...new Set([move.split('-')[0], move.split('-').at(-1)])]
        board.show(state.fen, { arrows: [] }, state.legal)
        played = proposed = ''
        for (const square of ends) tap(square, errors.pop(), errors.pop())
        const [isShown, isAsked] = [isLikely, !isLikely].map((is) => is && proposed === move)
        if (isAsked) tap(ends.at(-1), errors.pop(), errors.pop())
        const way = isShown ? 'shown' : isAsked ? 'confirmed' : 'atOnce'
        tally[isShown || played === move ? way : played ? 'wrong' : 'missed']++

        // The player thinks again, and taps another stone or drops this one.
        board.show(state.fen, { arrows: [] }, state.legal)
        played = ''
        const other = state.legal[Math.floor(((1000 * choice) % 1) * state.legal.length)].split('-')[0]
        if (ends.length > 1) for (const square of [ends[0], other]) tap(square, errors.pop(), errors.pop())
        if (played) tally.wrong++
      }
      return { ...tally, pitch: board.element.querySelector('[data-at]').getBoundingClientRect().width }
    },
    { record, tries },
  )
  context.diagnostic(JSON.stringify(tally))
  assert.ok(tally.pitch < 18.5)
  assert.equal(tally.wrong, 0)
  assert.ok(tally.atOnce + tally.shown >= 0.97 * tries.length)
})

test('a near tap counts, a miss says why and keeps the stone, and a doubtful move is shown first', async (context) => {
  const ranks = Array(18).fill('.'.repeat(18))
  ranks[9] = '....xo.o.o........'
  const tab = await (await site.visitor(context))(link('analysis', { game: `${ranks.join('/')} x` }))
  await tab.sees('Dark to move')
  await touch(tab, 'e9', [-5, 13])
  assert.deepEqual(await tab.marked('selected'), ['e9'])
  await touch(tab, 'h12')
  await tab.sees('e9 to h12 is diagonal')
  await touch(tab, 'e13')
  await tab.sees('Nothing to jump on e10')
  assert.deepEqual(await tab.marked('selected'), ['e9'])
  await touch(tab, 'h9', [1, 0])
  await tab.sees(/to play e9-g9-i9,/)
  await touch(tab, 'i9', [4, -8])
  await tab.sees('Dark played e9-g9-i9.')
})

test('a move beside another stone is shown before it plays itself, and a tap stops it', async (context) => {
  const ranks = Array(18).fill('.'.repeat(18))
  ranks.splice(8, 2, '.......xo.........', '....xo............')
  const tab = await (await site.visitor(context))(link('analysis', { game: `${ranks.join('/')} x` }))
  await tab.sees('Dark to move')
  await tab.page.clock.install({ time: 0 })
  await tab.page.clock.pauseAt(3_600_000)
  for (const square of ['e9', 'g9']) await touch(tab, square)
  await tab.sees('Playing e9-g9')
  await touch(tab, 'h10')
  await tab.page.clock.runFor(2000)
  assert.deepEqual(await tab.marked('selected'), ['h10'])
  for (const square of ['e9', 'g9']) await touch(tab, square)
  await tab.sees('Playing e9-g9')
  await tab.page.clock.runFor(2000)
  await tab.sees('Dark played e9-g9')
})

test('a double tap on a dialog’s button plays nothing on the board under it', async (context) => {
  const tab = await (await site.visitor(context))(
    link('editor', { game: 'oxoxox/xoxoxo/oxoxox/xo.oxo/oxoxox/xoxoxo o' }),
  )
  await tab.sees('Tap a square')
  await tab.page.evaluate(async () => void (await import('/app/dom.js')).agrees('Sure?', '', 'Yes'))
  const board = await tab.board()
  await tab.page.getByRole('button', { name: 'Cancel' }).dblclick()
  assert.equal(await tab.board(), board)
})

test('a zoomed board has larger squares, and follows the play', async (context) => {
  const tab = await (await site.visitor(context))(link('analysis', { game: '[Size "18"] r18 r17' }))
  await tab.press('Zoom')
  const { x, y, width } = await tab.page.locator('[data-at=p18]').boundingBox()
  assert.ok(width > 36 && x > 0 && x + width < 360 && y > 0)
  for (const square of ['p18', 'r18']) await touch(tab, square)
  await tab.sees('Dark played p18-r18')
  assert.equal(await tab.page.evaluate('document.documentElement.scrollWidth'), 360)
})
