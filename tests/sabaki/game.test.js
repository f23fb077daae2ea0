// Two engines play each other through a GTP client that we did not write. Start this with ./run.

const assert = require('node:assert/strict')
const { test } = require('node:test')
const { Command, Controller } = require('@sabaki/gtp')

// Starts an engine, and returns a function that sends it a command and gives the reply.
function start(context) {
  const controller = new Controller(process.env.KONANE, ['--hash', '1'])
  let lastId = 0
  controller.start()
  context.after(() => controller.stop())
  return async (line, { fails = false } = {}) => {
    const id = ++lastId
    const response = await controller.sendCommand({ ...Command.fromString(line), id })
    assert.deepEqual([response.id, response.error], [id, fails], `${line}: ${response.content}`)
    return response.content
  }
}

for (const size of ['6', '9x7']) {
  test(`a whole game on ${size}`, { timeout: 300_000 }, async (context) => {
    const engines = [start(context), start(context)]
    for (const ask of engines) {
      assert.equal(await ask('protocol_version'), '2')
      for (const line of [`boardsize ${size}`, 'clear_board', 'komi 0', 'setdepth 3']) await ask(line)
    }
    assert.match(await engines[0]('play b z9', { fails: true }), /^illegal move: z9 is off the/)

    let ply = 0
    for (; ; ply++) {
      const [mover, other, colour] = [engines[ply % 2], engines[1 - (ply % 2)], 'bw'[ply % 2]]
      const legal = await other('legal')
      const move = await mover(`genmove ${colour}`)
      if (legal === '') {
        assert.equal(move, 'resign')
        break
      }
      assert.ok(legal.split(' ').includes(move), `${move} is not one of ${legal}`)
      await other(`play ${colour} ${move}`)
      assert.equal(await mover('getboard'), await other('getboard'))
    }

    assert.ok(ply > 10)
    for (const ask of engines) {
      assert.equal(await ask('final_score'), ply % 2 ? 'B+1' : 'W+1')
      assert.match(await ask('showboard'), /has won$/)
    }
  })
}
