// The service worker. Online, pages come from the network; offline, from the one version that is cached whole.
//
// It never skips waiting: an open tab of the old version keeps the old files until it is closed.

import { cachedFile, openCache } from "../cache";

declare const self: ServiceWorkerGlobalScope;
declare const STATIC_FILES: string[];
declare const OFFLINE_PAGE: string;

const root = self.registration.scope;

self.addEventListener("install", (event) => {
  event.waitUntil(Promise.all(STATIC_FILES.map((path) => cachedFile(root, path))));
});

self.addEventListener("activate", (event) => event.waitUntil(dropOlderFiles().then(() => self.clients.claim())));

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(root)) return;
  const path = request.url.slice(root.length).replace(/[?#].*/, "");
  if (path.startsWith("static/")) event.respondWith(cached(path).catch(() => fetch(request)));
  else if (path === "" || path === "index.html") event.respondWith(freshPage(request));
  else if (/^(docs\/|examples\/|embed\.js$)/.test(path)) event.respondWith(freshOrVisited(request, path));
});

async function dropOlderFiles(): Promise<void> {
  const cache = await openCache(root);
  const keys = await cache.keys();
  const older = keys.filter((request) => !STATIC_FILES.includes(request.url.slice(root.length)));
  await Promise.all(older.map((request) => cache.delete(request)));
}

async function cached(path: string): Promise<Response> {
  const response = await (await openCache(root)).match(path);
  if (!response) throw new Error(`${path} is not cached`);
  return response;
}

/** A page from the HTTP cache could name files that the host has removed since. */
async function freshPage(request: Request): Promise<Response> {
  try {
    const response = await fetch(request, { cache: "no-cache" });
    return response.status < 500 ? response : await cached(OFFLINE_PAGE);
  } catch {
    return cached(OFFLINE_PAGE);
  }
}

async function freshOrVisited(request: Request, path: string): Promise<Response> {
  try {
    const response = await fetch(request);
    const copy = response.clone();
    if (response.ok) void openCache(root).then((cache) => cache.put(path, copy));
    return response;
  } catch {
    return cached(path);
  }
}
