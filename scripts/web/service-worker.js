// Keeps the page for use with no network. scripts/build-web puts `RELEASE` before this text.
//
// Each release has a cache of its own, and becomes the latest only once that is whole. A tab gets the latest release
// when it opens, and keeps it for as long as it lives.
//
// A browser runs the old service worker until its last tab is closed, so that one serves the new release meanwhile.
// Replacing it sooner would mix releases, as Chromium then sends a loading tab's requests to the network.

/** @import { Release } from './files.js' */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self))
const { scope } = worker.registration
// Other sites may share the origin, and so its caches. The number is the version of what they hold.
const PREFIX = `konane 1 ${scope} `
/** The release of each tab, and the latest. A browser ends an idle service worker, so a variable would not do. */
const TABS = `${PREFIX}tabs`
const LATEST = 'latest'
const PAGE = 'index.html'
/** Longer than download.js waits, so that it is the tab that says why it gave up. */
const PATIENCE_MS = 20_000

// The lock keeps one service worker from deleting the cache that the next is filling.
worker.addEventListener('install', (event) => event.waitUntil(navigator.locks.request(PREFIX, install)))
worker.addEventListener('activate', (event) => event.waitUntil(adoptTabs()))
// A tab says when it has started. By then the one that it replaced is gone.
worker.addEventListener('message', (event) => {
  const { id } = /** @type {Client} */ (event.source)
  event.waitUntil(tellOldTabs())
  event.waitUntil(navigator.locks.request(PREFIX, { ifAvailable: true }, (lock) => lock && dropUnused(id)))
})
worker.addEventListener('fetch', (event) => {
  const { url, method, mode } = event.request
  if (method !== 'GET' || !url.startsWith(scope)) return
  const path = url.slice(scope.length).replace(/[?#].*/s, '') || PAGE
  if (mode !== 'navigate') event.respondWith(answer(event, path))
  else if (path === PAGE) event.respondWith(open(event))
})

/** Gets all that the page needs, and the files of the boards that earlier releases have kept. */
async function install() {
  const fileName = (/** @type {string} */ path) => path.split('/').at(-1)
  const used = new Set()
  for (const name of await ownCaches()) {
    for (const { url } of await (await caches.open(name)).keys()) used.add(fileName(url))
  }
  const isNeeded = (/** @type {string} */ path) => !RELEASE.onDemand.includes(path) || used.has(fileName(path))
  const get = async (/** @type {string} */ path) => {
    if (await inherit(RELEASE, path)) return
    const response = await fetchOrGiveUp(new Request(path, { cache: 'no-cache' }))
    if (!(await store(RELEASE, path, response))) throw new Error(`${path} is not this release's`)
  }
  await Promise.all(Object.keys(RELEASE.digests).filter(isNeeded).map(get))
  await assign(LATEST, RELEASE)
  await tellOldTabs()
}

async function tellOldTabs() {
  const { name } = await releaseOf(LATEST)
  for (const tab of await worker.clients.matchAll({ includeUncontrolled: true })) {
    if ((await releaseOf(tab.id)).name !== name) tab.postMessage('outdated')
  }
}

/** The tabs of a first visit came from the network. */
async function adoptTabs() {
  await worker.clients.claim()
  for (const { id } of await worker.clients.matchAll()) await assign(id, await releaseOf(id))
}

/** @param {FetchEvent} event */
async function open(event) {
  const release = await releaseOf(LATEST)
  // A full disk must not keep the page from opening.
  await assign(event.resultingClientId, release).catch(() => {})
  return (await kept(release, PAGE)) ?? fetch(event.request)
}

/**
 * @param {FetchEvent} event
 * @param {string} path
 */
async function answer(event, path) {
  const release = await releaseOf(event.clientId)
  if (!Object.hasOwn(release.digests, path)) return fetch(event.request)
  const found = await kept(release, path)
  if (found) return found
  const response = await fetchOrGiveUp(event.request)
  // The tab hears each part as it comes, and so can tell a slow download from one that hangs.
  event.waitUntil(store(release, path, response.clone()))
  // The host may have a newer release, which a reload should then find ready.
  if (response.status === 404) worker.registration.update().catch(() => {})
  return response
}

/**
 * A download that hung would hold up every later install.
 * @param {Request} request
 */
async function fetchOrGiveUp(request) {
  const watchdog = new AbortController()
  const wind = () => setTimeout(() => watchdog.abort(), PATIENCE_MS)
  let timer = wind()
  const response = await fetch(request, { signal: watchdog.signal })
  const watched = new TransformStream({
    transform(part, output) {
      clearTimeout(timer)
      timer = wind()
      output.enqueue(part)
    },
  })
  return new Response(response.body?.pipeThrough(watched), response)
}

/**
 * @param {Release} release
 * @param {string} path
 */
function kept(release, path) {
  return caches.match(scope + path, { cacheName: PREFIX + release.name })
}

/**
 * Keeps a file if it is the release's own, which it may not be while a host is being updated.
 * @param {Release} release
 * @param {string} path
 * @param {Response} response
 */
async function store(release, path, response) {
  const bytes = await response.arrayBuffer()
  const digest = [...new Uint8Array(await crypto.subtle.digest('SHA-256', bytes))]
  if (digest.map((byte) => byte.toString(16).padStart(2, '0')).join('') !== release.digests[path]) return false
  // A browser would otherwise reuse it from memory without asking here, in a tab of the next release too.
  const headers = new Headers(response.headers)
  headers.set('Cache-Control', 'no-store')
  await (await caches.open(PREFIX + release.name)).put(scope + path, new Response(bytes, { headers }))
  return true
}

/**
 * Takes a file from another release's cache, if it is there and has not changed.
 * @param {Release} release
 * @param {string} path
 */
async function inherit(release, path) {
  const old = await caches.match(scope + path)
  return old && store(release, path, old)
}

/**
 * @param {string} tab
 * @param {Release} release
 */
async function assign(tab, release) {
  await (await caches.open(TABS)).put(`${scope}?${tab}`, new Response(JSON.stringify(release)))
}

/**
 * @param {string} tab
 * @returns {Promise<Release>}
 */
async function releaseOf(tab) {
  const entry = await caches.match(`${scope}?${tab}`, { cacheName: TABS })
  return entry?.json() ?? (tab === LATEST ? RELEASE : releaseOf(LATEST))
}

async function ownCaches() {
  return (await caches.keys()).filter((name) => name.startsWith(PREFIX))
}

/**
 * Deletes the caches that no tab uses. A tab that is still opening is not listed yet, so only those count as gone that
 * are older than one that has started.
 * @param {string} started
 */
async function dropUnused(started) {
  const [tabs, inUse] = [await caches.open(TABS), new Set([TABS])]
  const known = (await tabs.keys()).map(({ url }) => new URL(url).search.slice(1))
  const living = [LATEST, ...(await worker.clients.matchAll()).map(({ id }) => id)]
  for (const [order, tab] of known.entries()) {
    if (living.includes(tab) || order >= known.indexOf(started)) inUse.add(PREFIX + (await releaseOf(tab)).name)
    else await tabs.delete(`${scope}?${tab}`)
  }
  const latest = await releaseOf(LATEST)
  for (const name of (await ownCaches()).filter((name) => !inUse.has(name))) {
    // An old tab may have used a board since the latest release came.
    await Promise.all(latest.onDemand.map((path) => inherit(latest, path)))
    await caches.delete(name)
  }
}
