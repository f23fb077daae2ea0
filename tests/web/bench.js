// `konane bench` on the WebAssembly engine, through the protocol. `node tests/web/bench.js [STYLE]` prints the same.

const fs = require('node:fs')
const path = require('node:path')
const { pathToFileURL } = require('node:url')

const ROOT = path.join(__dirname, '../..')
const SITE = path.resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target', 'web')
const SELECTIVE_PLIES = 7

function loadModule() {
  return import(pathToFileURL(path.join(SITE, 'konane.js')))
}

async function bench(engine, style) {
  const [lines, total] = [[], { nodes: 0, milliseconds: 0 }]
  await engine.send(`setoption Style ${style}`)
  for (const row of fs.readFileSync(path.join(ROOT, 'src/bin/konane/bench.txt'), 'utf8').trim().split('\n')) {
    const [plies, board, turn] = row.split(' ')
    const size = `${board.split('/')[0].length}x${board.split('/').length}`
    await engine.send(`newgame ${size}`)
    await engine.send(`setboard ${board} ${turn}`)
    await engine.send(`setdepth ${Number(plies) + (style === 'strong' ? SELECTIVE_PLIES : 0)}`)
    const started = performance.now()
    const move = await engine.send('genmove')
    total.milliseconds += performance.now() - started
    const [, depth, nodes] = /depth (\d+).* nodes (\d+)/.exec(await engine.send('lastsearch'))
    total.nodes += Number(nodes)
    lines.push(`${size} depth ${depth} nodes ${nodes} move ${move}`)
  }
  return [...lines, `${total.nodes} nodes ${Math.round((1000 * total.nodes) / total.milliseconds)} nps`]
}

async function main() {
  const [engine, style] = [await (await loadModule()).start(), process.argv[2] ?? 'strong']
  // The first runs load the weights, and let Node compile the hot code well.
  for (let run = 0; run < 3; run++) await bench(engine, style)
  console.log((await bench(engine, style)).join('\n'))
}

module.exports = { bench, loadModule, SITE }
if (require.main === module) main()
