// The service worker. The page comes from the network while there is one, so a new release is picked up at once, and
// from the last whole release that was kept otherwise.

const SITE = registration.scope;
const CACHE = `joinscope ${SITE}`;
/** Files that the page needs and does not name in an `href`. */
const UNLINKED = ["worker.js", "inter.woff2"];
/** How long a hall's poor network may hold up a page that is kept. */
const PATIENCE_MILLISECONDS = 3000;

/**
 * Keeps a release. Its page goes in last, so a kept page always has its files.
 * @param {Response} page
 */
async function keep(page) {
  const html = await page.clone().text();
  const linked = [...html.matchAll(/href="?(\.\/[^"\s>]+)/g)].map(([, file]) => file);
  const files = [...new Set([...linked, ...UNLINKED])].map((file) => new URL(file, SITE).href);
  const cache = await caches.open(CACHE);
  if ((await (await cache.match(SITE))?.text()) !== html) {
    await cache.addAll(files);
    await cache.put(SITE, new Response(html, { headers: { "content-type": "text/html" } }));
  }
  const stale = (await cache.keys()).filter(({ url }) => url !== SITE && !files.includes(url));
  await Promise.all(stale.map((request) => cache.delete(request)));
}

/** @param {FetchEvent} event */
async function answer(event) {
  const { pathname, origin } = new URL(event.request.url);
  const isPage = [SITE, `${SITE}index.html`].includes(origin + pathname);
  const kept = await caches.match(isPage ? SITE : event.request, { cacheName: CACHE, ignoreVary: true });
  const fresh = fetch(event.request, { cache: "no-cache" });
  if (isPage) event.waitUntil(fresh.then((page) => page.ok && keep(page.clone())).catch(() => {}));
  if (!kept) return fresh;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MILLISECONDS, kept));
  return Promise.race([fresh.then((response) => (response.ok ? response : kept)).catch(() => kept), late]);
}

addEventListener("install", (event) => event.waitUntil(fetch(SITE).then(keep).then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(SITE)) event.respondWith(answer(event));
});
