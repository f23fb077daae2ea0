// The second half of a double tap must not press what has taken the first half's place, such as the board under a
// dialog, or the button that follows "Done".

const [MILLISECONDS, PIXELS] = [400, 12]

/** @type {MouseEvent | undefined} */
let last
let isFinger = false

/**
 * What a click presses. All of the board is one thing, and a button that is made anew is the same by its label.
 * @param {MouseEvent} click
 */
function pressed({ target }) {
  if (!(target instanceof Element)) return undefined
  return target.closest('.surface') ? 'the board' : target.closest('button, a')?.textContent
}

/** @param {MouseEvent} click */
function isStray(click) {
  // A key's click has no count.
  if (!last || !click.detail || !pressed(click) || pressed(click) === pressed(last)) return false
  // Not every browser counts a finger's taps.
  const isNear = Math.hypot(click.x - last.x, click.y - last.y) < PIXELS
  return click.detail > 1 || (isFinger && isNear && click.timeStamp - last.timeStamp < MILLISECONDS)
}

export function ignoreStrayTaps() {
  addEventListener('pointerdown', ({ pointerType }) => {
    isFinger = pointerType === 'touch'
  })
  const check = (/** @type {MouseEvent} */ click) => {
    if (isStray(click)) {
      click.preventDefault()
      click.stopPropagation()
    }
    last = click
  }
  addEventListener('click', check, { capture: true })
}
