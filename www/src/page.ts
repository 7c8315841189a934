// Starts the Rust page.

import init from "passlab:wasm";
import { answersDownloaded, startDownloads } from "./downloads";
import { keepFocus } from "./focus";
import { watchDrops } from "./picking";
import { workers } from "./worker";

/** Long enough for the first picture to have the network to itself. */
const OFFLINE_DELAY_MS = 3000;

// This script runs before the wasm has come. An embed imports nothing.
if (!new URLSearchParams(location.search).has("embed")) watchDrops();

export async function start(page: Uint8Array<ArrayBuffer>, precompiled?: Promise<Uint8Array | undefined>): Promise<void> {
  workers.compiler.startWith(startDownloads(precompiled));
  await init({ module_or_path: page });
  keepFocus();
  if (window === window.top) void answersDownloaded().then(() => setTimeout(() => void prepareOffline(), OFFLINE_DELAY_MS));
}

async function prepareOffline(): Promise<void> {
  try {
    await navigator.serviceWorker.register("offline.js");
  } catch (error) {
    console.warn("Passlab will not work offline:", error);
  }
}
