/**
 * The service worker, which lets the site work with no network after one visit.
 *
 * The builder puts `BUILD` before this text, so a new build is a new service worker. Only the
 * pages change from build to build under one address, so only they are asked for afresh.
 */

/** With no answer from the network after this long, a kept page is shown. */
const PATIENCE_MS = 3000;

/** @type {any} */
const keeper = self;
const root = new URL("./", location.href);
/** `packs.js` has the same store. */
const openStore = () => caches.open(`rejection-lab ${root.pathname}`);

async function keepShell() {
  const store = await openStore();
  /** @param {string[]} paths */
  const download = (paths) =>
    store.addAll(paths.map((path) => new Request(path, { cache: "no-cache" })));
  const isPage = (/** @type {string} */ path) => path.endsWith(".html");
  const missing = [];
  for (const path of BUILD.shell)
    if (!isPage(path) && !(await store.match(path))) missing.push(path);
  await download(missing);
  // The pages go last, so that none is kept without the files that it names.
  await download(BUILD.shell.filter(isPage));
  await keeper.skipWaiting();
}

async function forgetOtherBuilds() {
  const store = await openStore();
  const ours = new Set([...BUILD.shell, ...BUILD.others].map((path) => new URL(path, root).href));
  for (const kept of await store.keys()) if (!ours.has(kept.url)) await store.delete(kept);
  await keeper.clients.claim();
}

/** @param {string} path */
async function keptPage(path) {
  const store = await openStore();
  const name = path.replace(/(^|\/)$/, "$1index").replace(/\.html$/, "");
  const kept = await store.match(`./${name}.html`);
  // A browser refuses a page that came by a redirect, so only its content is passed on.
  return kept && new Response(kept.body, { headers: kept.headers });
}

/** @param {Request} request */
async function page(request) {
  const kept = await keptPage(new URL(request.url).pathname.slice(root.pathname.length));
  // The browser's own cache may hold a page of a build whose other files have gone.
  const fresh = fetch(request, { cache: "no-cache" });
  if (!kept) {
    const answer = await fresh;
    return (answer.status === 404 && (await keptPage("404"))) || answer;
  }
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  const answer = await Promise.race([fresh.catch(() => undefined), late]);
  return answer instanceof Response && answer.status < 500 ? answer : kept;
}

/** @param {Request} request */
async function file(request) {
  return (await (await openStore()).match(request.url, { ignoreVary: true })) ?? fetch(request);
}

addEventListener("install", (/** @type {any} */ event) => event.waitUntil(keepShell()));
addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(forgetOtherBuilds()));
addEventListener("fetch", (/** @type {any} */ event) => {
  const { request } = event;
  if (request.method !== "GET") return;
  if (request.mode === "navigate") event.respondWith(page(request));
  else if (request.url.startsWith(`${root}_lab/assets/`)) event.respondWith(file(request));
});
