// Static hosts on loopback.

import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import sirv from "sirv";

export const DIST = process.env.PASSLAB_DIST ?? join(import.meta.dirname, "../../dist");
export const SUB_PATH = "/some/path/";

export interface Host {
  origin: string;
  /** The paths that were asked for. */
  requests: string[];
  close(): Promise<void>;
}

/** Serves a folder from a sub-path. It forbids HTTP caching, so that no test passes by the grace of it. */
export function folder(path = DIST): RequestListener {
  const files = sirv(path, { dev: true, setHeaders: (response) => response.setHeader("Cache-Control", "no-store") });
  return (request, response) => {
    if (!request.url?.startsWith(SUB_PATH)) return void response.writeHead(404).end();
    request.url = request.url.slice(SUB_PATH.length - 1);
    files(request, response);
  };
}

export async function host(listener: RequestListener, port = 0): Promise<Host> {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url!);
    listener(request, response);
  });
  await new Promise<void>((resolve) => server.listen(port, "127.0.0.1", resolve));
  const close = () => new Promise<void>((resolve) => server.close(() => resolve()).closeAllConnections());
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests, close };
}
