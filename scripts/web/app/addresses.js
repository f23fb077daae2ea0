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
  document.querySelector(`nav [data-screen=${screen}]`)?.setAttribute('href', hash)
  try {
    if (hash !== location.hash) history.replaceState(null, '', hash)
    sessionStorage.setItem(`konane #${screen}`, hash)
  } catch {
    // Storage may be off. And browsers limit how often an address may change, which a key that is held down reaches.
  }
}

/**
 * The address at which this tab left a screen, before a reload too.
 * @param {string} screen
 */
export function leftAt(screen) {
  try {
    return sessionStorage.getItem(`konane #${screen}`) ?? address(screen)
  } catch {
    return address(screen)
  }
}

/**
 * What a screen's address held when it was left, if that was at this game.
 * @param {string} screen
 * @param {string} record
 */
export function leftWith(screen, record) {
  const { parameters } = partsOf(leftAt(screen))
  return parameters.get('game') === record.trim() ? parameters : new URLSearchParams()
}

/** @param {string} hash */
export function partsOf(hash) {
  const [, screen = '', query] = /^#?([^?]*)\??(.*)/s.exec(hash) ?? []
  return { screen, parameters: new URLSearchParams(query) }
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
