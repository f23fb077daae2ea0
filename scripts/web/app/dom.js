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
 * Replaces the children. If one had the focus, the new button with its label gets it, or else the first, or the page.
 * @param {HTMLElement} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement
  element.replaceChildren(...children.flatMap((child) => child || []))
  if (!focused) return
  const buttons = [...element.querySelectorAll('button')].filter((button) => !button.disabled)
  const heir = buttons.find((button) => button.textContent === focused.textContent) ?? buttons[0]
  ;(heir ?? document.querySelector('main'))?.focus({ preventScroll: true })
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
  return make('label', { class: 'field' }, make('span', {}, label), select)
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
 * A dialog's last row. Enter takes the first button, whose value is `yes`.
 * @param {string} yes
 * @param {string} [no]
 */
export function answers(yes, no = 'Cancel') {
  const agree = make('button', { value: 'yes', class: 'primary' }, yes)
  return make('div', { class: 'actions' }, agree, make('button', { formnovalidate: '' }, no))
}

/**
 * @param {string} title
 * @param {string} text
 * @param {string} yes
 */
export async function agrees(title, text, yes) {
  return (await dialog(title, make('p', {}, text), answers(yes))) === 'yes'
}

/**
 * Tells the player something that stays until it is dismissed.
 * @param {string} text
 */
export function notify(text) {
  const notice = document.getElementById('notice')
  if (notice)
    fill(
      notice,
      make('p', {}, text),
      button('Dismiss', () => fill(notice)),
    )
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? '' : 's'}`
}
