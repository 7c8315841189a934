// The service worker. Online, pages come from the network; offline, from the one version that is cached whole.
//
// It never skips waiting: an open tab of the old version keeps the old files until it is closed.

import { cachedFile, openCache } from "../cache";

declare const self: ServiceWorkerGlobalScope;
declare const STATIC_FILES: string[];
/** For each path outside static/, the address of this version's copy of it. */
declare const OFFLINE_COPIES: Record<string, string>;

const PATIENCE_MS = 4000;
/** For how long a host that was silent is not waited for. */
const SILENCE_MS = 30_000;
/** A download that waited in the browser's own queue would count as stalled. */
const DOWNLOADS_AT_ONCE = 4;

const root = self.registration.scope;
const copies = new Map(Object.entries(OFFLINE_COPIES));
const version = new Set([...STATIC_FILES, ...copies.values()].map((path) => new URL(path, root).href));

let silentUntil = 0;
let isProbing = false;

self.addEventListener("install", (event) => event.waitUntil(storeVersion()));

self.addEventListener("activate", (event) => event.waitUntil(dropOtherVersions().then(() => self.clients.claim())));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(root)) return;
  const path = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html").slice(root.length);
  const copy = copies.get(path);
  if (path.startsWith("static/")) event.respondWith(cached(path).catch(() => fetch(request)));
  else if (copy) event.respondWith(freshOrCached(request, copy));
});

async function storeVersion(): Promise<void> {
  const left = version.values();
  const storeInTurn = async () => {
    for (const url of left) await cachedFile(root, url);
  };
  await Promise.all(Array.from({ length: DOWNLOADS_AT_ONCE }, storeInTurn));
}

async function dropOtherVersions(): Promise<void> {
  const cache = await openCache(root);
  const others = (await cache.keys()).filter((request) => !version.has(request.url));
  await Promise.all(others.map((request) => cache.delete(request)));
}

async function cached(path: string): Promise<Response> {
  const response = await (await openCache(root)).match(path);
  if (!response) throw new Error(`${path} is not cached`);
  return response;
}

/** A network that hangs never fails, so the copy also answers once the host has been silent for a while. */
async function freshOrCached(request: Request, copy: string): Promise<Response> {
  const stored = Date.now() < silentUntil && (await cached(copy).catch(() => undefined));
  if (stored) {
    void probe();
    return stored;
  }
  const giveUp = new AbortController();
  const abort = () => {
    silentUntil = Date.now() + SILENCE_MS;
    giveUp.abort();
  };
  // A request that stays open would hold up the next one for the same page. Without a copy, waiting is all there is.
  const timer = setTimeout(() => void cached(copy).then(abort, () => undefined), PATIENCE_MS);
  try {
    return await fresh(request, giveUp.signal);
  } catch {
    return await cached(copy);
  } finally {
    clearTimeout(timer);
  }
}

/** Finds out in the background whether the host is still silent. One that refuses at once costs no wait either. */
async function probe(): Promise<void> {
  if (isProbing) return;
  isProbing = true;
  const signal = AbortSignal.timeout(PATIENCE_MS);
  await fetch(root, { method: "HEAD", cache: "no-store", signal }).catch(() => undefined);
  silentUntil = signal.aborted ? Date.now() + SILENCE_MS : 0;
  isProbing = false;
}

/** A page from the HTTP cache could name files that the host has removed since. */
async function fresh(request: Request, signal: AbortSignal): Promise<Response> {
  const response = await fetch(request, { cache: "no-cache", signal });
  if (response.status >= 500) throw new Error("the host is down");
  return response;
}
