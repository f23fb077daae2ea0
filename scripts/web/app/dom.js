// Making the page's elements. Text is only ever set as text.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Record<string, string>} attributes
 * @param {...Child} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag)
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value)
  fill(element, ...children)
  return element
}

/**
 * Replaces the children. If one had the focus, the new button with its label gets it, or else the parent does, so that
 * a second Enter presses nothing else.
 * @param {HTMLElement} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement
  element.replaceChildren(...children.flatMap((child) => child || []))
  if (!focused) return
  const buttons = [...element.querySelectorAll('button')].filter((button) => !button.disabled)
  const heir = buttons.find((button) => button.textContent === focused.textContent)
  if (!heir) element.tabIndex = -1
  ;(heir ?? element).focus({ preventScroll: true })
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Record<string, string>} [attributes]
 */
export function button(label, action, attributes = {}) {
  const element = make('button', { type: 'button', ...attributes }, label)
  element.addEventListener('click', () => action())
  return element
}

/**
 * @param {boolean} can
 * @returns {Record<string, string>}
 */
export function enabledIf(can) {
  return can ? {} : { disabled: '' }
}

/**
 * A row of buttons that look like links.
 * @param {...Child} buttons
 */
export function links(...buttons) {
  return make('div', { class: 'links' }, ...buttons)
}

/**
 * @param {string} label
 * @param {HTMLElement} input
 */
export function field(label, input) {
  return make('label', { class: 'field' }, make('span', {}, label), input)
}

/**
 * A labelled menu of values and their names.
 * @param {string} label
 * @param {[string, string][]} choices
 * @param {string} chosen
 * @param {(value: string) => unknown} onChange
 */
export function menu(label, choices, chosen, onChange) {
  const select = make('select', {}, ...choices.map(([value, name]) => make('option', { value }, name)))
  select.value = chosen
  select.addEventListener('change', () => onChange(select.value))
  return field(label, select)
}

/**
 * Shows a dialog until it is closed, and resolves to the `value` of the button that closed it.
 * @param {string} title
 * @param {...Child} children
 * @returns {Promise<string>}
 */
export function dialog(title, ...children) {
  const form = make('form', { method: 'dialog' }, make('h2', {}, title), ...children)
  const element = make('dialog', { 'aria-label': title }, form)
  document.body.append(element)
  element.showModal()
  return new Promise((resolve) => {
    element.addEventListener('close', () => {
      element.remove()
      resolve(element.returnValue)
    })
  })
}

/**
 * A dialog's last row. Its first button has the value `yes`.
 * @param {string} yes
 * @param {Record<string, string>} [cancel] The attributes of the other.
 */
export function answers(yes, cancel = {}) {
  const agree = make('button', { value: 'yes', class: 'primary' }, yes)
  return make('div', { class: 'actions' }, agree, make('button', { formnovalidate: '', ...cancel }, 'Cancel'))
}

/**
 * Asks before a step that cannot be taken back. The safe choice has the focus.
 * @param {string} title
 * @param {string} text
 * @param {string} yes
 */
export async function agrees(title, text, yes) {
  return (await dialog(title, make('p', {}, text), answers(yes, { autofocus: '' }))) === 'yes'
}

/** @type {Map<string, HTMLElement>} */
const notices = new Map()

/**
 * Tells the player something that stays until it is dismissed, or another text on its topic comes. That may be empty.
 * @param {string} text
 */
export function notify(text, topic = '') {
  // What the player has dismissed on a topic does not come back with every move.
  if (topic && notices.get(topic)?.firstChild?.textContent === text) return
  notices.get(topic)?.remove()
  const dismiss = button('Dismiss', () => notice.remove())
  const notice = make('div', { class: 'notice' }, make('p', {}, text), dismiss)
  notices.set(topic, notice)
  if (text) document.getElementById('notice')?.append(notice)
}

/**
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
export function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }))
  make('a', { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
