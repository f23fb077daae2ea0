// A screen's address holds all that it shows, so a reload, Back and the menu each find it as it was left.

/** @typedef {Record<string, string | number | string[] | false | undefined>} Parameters */

/**
 * @param {string} screen
 * @param {Parameters} [parameters] A list repeats its name, and `false` or `undefined` leaves it out.
 */
export function address(screen, parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([name, value]) =>
    value === false || value === undefined ? [] : [value].flat().map((one) => [name, String(one).trim()]),
  )
  return `#${screen}?${new URLSearchParams(pairs)}`.replace(/\?$/, '')
}

/**
 * @param {string} screen
 * @param {Parameters} [parameters]
 */
export function go(screen, parameters) {
  location.assign(address(screen, parameters))
}

/**
 * Notes what the current screen shows, in the address bar and in its entry of the menu.
 * @param {string} screen
 * @param {Parameters} [parameters]
 */
export function remember(screen, parameters) {
  const hash = address(screen, parameters)
  try {
    if (hash !== location.hash) history.replaceState(null, '', hash)
  } catch {
    // Browsers limit how often an address may change, and a key that is held down gets there.
  }
  document.querySelector(`nav [data-screen=${screen}]`)?.setAttribute('href', hash)
}

/** @param {URLSearchParams} parameters */
export function sideIn(parameters) {
  const side = parameters.get('side')
  return side === 'dark' || side === 'light' ? side : undefined
}

/** @param {URLSearchParams} parameters */
export function plyIn(parameters) {
  const ply = parameters.get('ply') ?? ''
  return /^\d+$/.test(ply) ? Number(ply) : undefined
}
