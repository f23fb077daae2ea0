// Finding and making the page's elements. Text is only ever set as text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
export function byId(id, kind) {
  const element = document.getElementById(id)
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`)
  return element
}

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag)
  element.className = className
  element.append(...children)
  return element
}

/**
 * An item of a list, which is one button.
 * @param {() => void} choose
 * @param {...(Node | string)} children
 */
export function choice(choose, ...children) {
  const button = make('button', '', ...children)
  button.addEventListener('click', choose)
  return make('li', '', button)
}

/**
 * Marks one item of a list of choices, and scrolls to it within the list.
 * @param {HTMLElement} list
 * @param {number} index
 */
export function markCurrent(list, index) {
  list.querySelectorAll('button').forEach((button, at) => {
    button.setAttribute('aria-current', String(at === index))
    if (at !== index) return
    const [item, frame] = [button.getBoundingClientRect(), list.getBoundingClientRect()]
    list.scrollTop += Math.min(0, item.top - frame.top) + Math.max(0, item.bottom - frame.bottom)
  })
}

/**
 * A player's name after a pebble of its colour.
 * @param {string} name
 * @param {number} side
 * @param {boolean} hasWon
 */
export function playerLabel(name, side, hasWon) {
  const colour = side === 0 ? 'dark' : 'light'
  return make(hasWon ? 'strong' : 'span', `player ${colour}`, make('span', 'unseen', `${colour}: `), name)
}
