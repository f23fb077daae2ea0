// The WebAssembly engine under Node, against the native one. Start this with ./run.

const assert = require('node:assert/strict')
const { execFileSync } = require('node:child_process')
const { test } = require('node:test')
const { setTimeout } = require('node:timers/promises')
const { bench, loadModule } = require('./bench.js')

function native(parts, input = '') {
  return execFileSync(process.env.KONANE, [...parts, '--threads=1'], { input, encoding: 'utf8', maxBuffer: 1 << 26 })
}

async function started(context) {
  const engine = await (await loadModule()).start()
  context.after(() => engine.close())
  return engine
}

test('the bench has the native moves and node counts', async (context) => {
  const engine = await started(context)
  const withoutSpeed = (text) => text.replace(/\d+ nps\s*/, '')
  for (const style of ['strong', 'classic']) {
    assert.equal(
      withoutSpeed((await bench(engine, style)).join('\n')),
      withoutSpeed(native(['bench', '--style', style])),
    )
  }
})

test('levels, proofs, the coach and puzzles give the native replies', async (context) => {
  const game = (size, level, plies) => [`newgame ${size}`, `setoption Level ${level}`, ...Array(plies).fill('genmove')]
  const commands = [
    'setoption Seed 77',
    ...[...game(6, 4, 30), 'review', 'goto 9', 'explain', 'solve', 'showboard', 'getrecord'],
    ...[...game(8, 16, 50), 'state', 'puzzle 2', 'puzzle 4', ...game('13x20', 12, 20), ...game(25, 9, 8)],
  ]
  const [engine, expected] = [await started(context), native([], commands.join('\n')).split('\n\n')]
  for (const [index, command] of commands.entries()) {
    assert.equal(await engine.send(command), expected[index].replace(/^= ?\n?/, ''), `${index}: ${command}`)
  }
})

test('a refusal rejects with its reason, and the engine goes on', async (context) => {
  const [engine, { RefusedError }] = [await started(context), await loadModule()]
  for (const [command, reason] of [
    ['play b2', /^illegal move: b2/],
    ['7 gnemove', /^unknown command/],
    ['ugi', /no UGI/],
    ['load game.pgn', /^cannot load file/],
    ['save game.pgn', /^cannot save file/],
    ['setoption Hash 100000', /cannot give/],
    [`play ${'a'.repeat(2 << 20)}`, /^syntax error/],
  ]) {
    await assert.rejects(engine.send(command), (error) => error instanceof RefusedError && reason.test(error.message))
  }
  await assert.rejects(engine.send('name\nname'), TypeError)
  const replies = ['', '# why', 'setoption Threads 4', 'setdepth 2', 'play c3\n', '3 legal'].map((line) =>
    engine.send(line),
  )
  assert.deepEqual(await Promise.all(replies), ['', '', '', '', '', 'b3 c2 c4 d3'])
  assert.match(await engine.send('genmove'), /^(b3|c2|c4|d3)$/)
})

test('stop ends the searches before it, and none after it', async (context) => {
  const engine = await started(context)
  await engine.send('newgame 14')
  const searches = Promise.allSettled([engine.send('solve'), engine.send('perft 40')])
  await setTimeout(50)
  const later = ['stop', 'newgame 6', 'setoption OwnBook false', 'solve'].map((command) => engine.send(command))
  const [solved, counted] = await searches
  assert.deepEqual([solved.value, counted.reason.message], ['unknown', 'stopped: the count is not complete'])
  assert.deepEqual(await Promise.all(later), ['', '', '', 'light'])
})

test('an analysis streams until the next command', async (context) => {
  const engine = await started(context)
  await engine.send('newgame 12')
  let analysis
  await new Promise((resolve) => {
    analysis = engine.send('analyze-live 2', (line) => / depth 6 .*rank 2 of 2 /.test(line) && resolve())
  })
  assert.deepEqual(await Promise.all([analysis, engine.send('winner')]), ['', 'none'])
})

test('closing rejects what waits', async (context) => {
  const [engine, { DiedError }] = [await started(context), await loadModule()]
  const waiting = engine.send('perft 40')
  engine.close()
  await assert.rejects(waiting, DiedError)
  await assert.rejects(engine.send('name'), DiedError)
})
