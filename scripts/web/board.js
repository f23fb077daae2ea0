// A Kōnane board as SVG: a wooden slab with hollows, and pebbles of black lava and white coral. It knows no rules,
// and needs board.css.

const SVG = 'http://www.w3.org/2000/svg'
/** The distance between two hollows, and the slab's rim beyond the outer ones, in the units of the drawing. */
export const PITCH = 100
export const RIM = 42

/**
 * @typedef {object} Marks
 * @property {string[]} [path] The last move's squares: the stone's and each landing, or the one of a removal.
 * @property {string[]} [captures] The squares of the stones that it captured.
 * @property {string[][]} [arrows] The squares of moves that are suggested.
 */

/**
 * The ranks of a FEN as the engine prints it, from the top, each a list of `x`, `o` and `.`.
 * @param {string} fen
 */
export function ranksOf(fen) {
  const [board = ''] = fen.split(' ')
  return board.split('/').map((rank) => [...rank])
}

/**
 * A square's file and rank, counted from 0 at the bottom left.
 * @param {string} square
 */
export function placeOf(square) {
  return { file: square.charCodeAt(0) - 'a'.charCodeAt(0), rank: Number(square.slice(1)) - 1 }
}

/**
 * @param {number} file
 * @param {number} rank
 */
export function squareAt(file, rank) {
  return `${fileLetter(file)}${rank + 1}`
}

/** Each square is a group with `data-square`, and with `data-stone` set to `dark`, `light` or `none`. */
export class Board {
  static #count = 0
  /** Makes the ids of its gradients its own, on a page with several boards. */
  #id = `konane-board-${Board.#count++}`
  #width = 0
  #height = 0
  /** @type {Map<string, SVGElement>} */
  #squares = new Map()
  #marks = shape('g', { class: 'marks' })
  element = shape('svg', { class: 'board', role: 'img' })

  /**
   * @param {string} fen
   * @param {Marks} [marks]
   */
  draw(fen, { path = [], captures = [], arrows = [] } = {}) {
    const ranks = ranksOf(fen).reverse()
    const width = ranks[0]?.length ?? 0
    if (width !== this.#width || ranks.length !== this.#height) this.#build(width, ranks.length)
    /** @type {Record<'dark' | 'light' | 'none', string[]>} */
    const held = { dark: [], light: [], none: [] }
    ranks.forEach((letters, rank) => {
      letters.forEach((letter, file) => {
        const stone = letter === 'x' ? 'dark' : letter === 'o' ? 'light' : 'none'
        this.#squares.get(squareAt(file, rank))?.setAttribute('data-stone', stone)
        held[stone].push(squareAt(file, rank))
      })
    })
    const stones = `Dark: ${held.dark.join(' ') || 'none'}. Light: ${held.light.join(' ') || 'none'}.`
    this.element.setAttribute('aria-label', `A board of ${width} by ${ranks.length}. ${stones}`)
    this.#marks.replaceChildren(
      ...captures.map((square) => this.#cross(square)),
      ...this.#trail(path),
      ...arrows.map((squares) => this.#arrow(squares)),
    )
  }

  /** @param {string} text It goes on a band below the board that has been drawn. */
  addCaption(text) {
    const [right, bottom] = [this.#width * PITCH + 2 * RIM, this.#height * PITCH + 2 * RIM]
    const band = right / 8
    this.element.setAttribute('viewBox', `0 0 ${right} ${bottom + band}`)
    this.element.append(
      shape('rect', { class: 'slab', x: 3, y: bottom + 6, width: right - 6, height: band - 9, rx: band / 4 }),
      shape('g', { class: 'labels', 'font-size': band / 2 }, [label(text, right / 2, bottom + band / 2)]),
    )
  }

  /**
   * Puts a square's pebble above all others, and returns it to be animated.
   * @param {string} square
   */
  raise(square) {
    const group = this.#squares.get(square)
    if (group) this.#marks.before(group)
    return group?.querySelector('.stone')
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #build(width, height) {
    this.#width = width
    this.#height = height
    const [right, bottom] = [width * PITCH + 2 * RIM, height * PITCH + 2 * RIM]
    this.element.setAttribute('viewBox', `0 0 ${right} ${bottom}`)
    this.element.style.setProperty('--aspect', String(right / bottom))
    for (const name of ['hollow', 'dark', 'light']) {
      this.element.style.setProperty(`--${name}-fill`, `url(#${this.#id}-${name})`)
    }
    this.#squares.clear()
    const labels = []
    for (let file = 0; file < width; file++) {
      labels.push(label(fileLetter(file), RIM + (file + 0.5) * PITCH, bottom - 0.7 * RIM))
      for (let rank = 0; rank < height; rank++) this.#squares.set(squareAt(file, rank), this.#square(file, rank))
    }
    for (let rank = 0; rank < height; rank++) {
      labels.push(label(String(rank + 1), 0.75 * RIM, bottom - RIM - (rank + 0.5) * PITCH))
    }
    this.element.replaceChildren(
      shape('defs', {}, [
        gradient(`${this.#id}-hollow`, 'hollow', '56%', '66%'),
        gradient(`${this.#id}-dark`, 'dark', '36%', '28%'),
        gradient(`${this.#id}-light`, 'light', '36%', '28%'),
      ]),
      shape('rect', { class: 'slab', x: 3, y: 3, width: right - 6, height: bottom - 6, rx: 30 }),
      grain(right, bottom),
      shape('g', { class: 'labels', 'font-size': Math.min(40, 18 + Math.max(width, height)) }, labels),
      ...this.#squares.values(),
      this.#marks,
    )
  }

  /**
   * No two pebbles are quite alike, and a square's is always the same.
   * @param {number} file
   * @param {number} rank
   */
  #square(file, rank) {
    const vary = (/** @type {number} */ salt) => noise(file * 31 + rank * 977 + salt * 7919)
    const outline = { rx: 33 + 3 * vary(1), ry: 29 + 3 * vary(2), transform: `rotate(${70 * vary(3) - 35})` }
    const pores = [4, 6, 8, 10, 12].map((salt) =>
      shape('circle', { class: 'pore', cx: 40 * vary(salt) - 20, cy: 36 * vary(salt + 1) - 18, r: 1.2 + salt / 9 }),
    )
    const square = squareAt(file, rank)
    return shape('g', { 'data-square': square, transform: `translate(${this.#centre(square)})` }, [
      shape('circle', { class: 'hollow', r: 39 }),
      shape('g', { class: 'stone' }, [
        shape('ellipse', { ...outline, class: 'shadow', cx: 2, cy: 5 }),
        shape('ellipse', { ...outline, class: 'pebble' }),
        ...pores,
      ]),
    ])
  }

  /** @param {string} square */
  #cross(square) {
    return shape('path', { class: 'capture', d: `M${this.#centre(square)}m-17-17l34 34m0-34l-34 34` })
  }

  /**
   * For a removal it points at the stone from above.
   * @param {string[]} squares
   */
  #arrow(squares) {
    const [[fromX, fromY], [toX, toY]] = [this.#centre(squares[0] ?? ''), this.#centre(squares.at(-1) ?? '')]
    const length = Math.hypot(toX - fromX, toY - fromY)
    const [degrees, tail] = length ? [(Math.atan2(toY - fromY, toX - fromX) * 180) / Math.PI, 18 - length] : [90, -66]
    const d = `M${tail}-8H-30v-14L6 0-30 22V8H${tail}z`
    return shape('path', { class: 'arrow', d, transform: `translate(${toX} ${toY}) rotate(${degrees})` })
  }

  /**
   * A broken ring where the stone was, and for a jump a line to a whole ring where it is.
   * @param {string[]} path
   */
  #trail(path) {
    const [first, last] = [path[0], path.at(-1)]
    if (!first || !last) return []
    const [[fromX, fromY], [toX, toY]] = [this.#centre(first), this.#centre(last)]
    const origin = shape('circle', { class: 'origin', cx: fromX, cy: fromY, r: 30 })
    if (first === last) return [origin]
    const [stepX, stepY] = [Math.sign(toX - fromX), Math.sign(toY - fromY)]
    const line = `M${fromX + 30 * stepX} ${fromY + 30 * stepY}L${toX - 43 * stepX} ${toY - 43 * stepY}`
    return [
      origin,
      shape('path', { class: 'trail', d: line }),
      shape('circle', { class: 'landing', cx: toX, cy: toY, r: 43 }),
    ]
  }

  /**
   * @param {string} square
   * @returns {[number, number]}
   */
  #centre(square) {
    const { file, rank } = placeOf(square)
    return [RIM + (file + 0.5) * PITCH, RIM + (this.#height - rank - 0.5) * PITCH]
  }
}

/** @param {number} file */
function fileLetter(file) {
  return String.fromCharCode('a'.charCodeAt(0) + file)
}

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {(SVGElement | string)[]} [children]
 */
function shape(name, attributes, children = []) {
  const element = document.createElementNS(SVG, name)
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value))
  element.append(...children)
  return element
}

/**
 * @param {string} text
 * @param {number} x
 * @param {number} y
 */
function label(text, x, y) {
  return shape('text', { x, y }, [text])
}

/**
 * From the colour `--NAME-lit` at the given point to `--NAME-shaded`.
 * @param {string} id
 * @param {string} name
 * @param {string} cx
 * @param {string} cy
 */
function gradient(id, name, cx, cy) {
  const stops = ['lit', 'shaded'].map((tone, offset) => {
    const stop = shape('stop', { offset })
    stop.style.setProperty('stop-color', `var(--${name}-${tone})`)
    return stop
  })
  return shape('radialGradient', { id, cx, cy, r: '75%' }, stops)
}

/**
 * @param {number} right
 * @param {number} bottom
 */
function grain(right, bottom) {
  const lines = []
  for (let y = 34; y < bottom - 34; y += 9 + 22 * noise(y)) {
    const bend = (/** @type {number} */ salt) => y + 36 * noise(y / 90 + salt) - 18
    const d = `M6 ${y}C${right / 3} ${bend(1)} ${(2 * right) / 3} ${bend(2)} ${right - 6} ${y}`
    lines.push(shape('path', { d, 'stroke-width': 1 + 4 * noise(y + 3) }))
  }
  return shape('g', { class: 'grain' }, lines)
}

/**
 * A number from 0 to 1 that looks random, and is the same each time.
 * @param {number} seed
 */
function noise(seed) {
  return Math.abs(Math.sin(seed * 12.9898) * 43758.5453) % 1
}
