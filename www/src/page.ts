// Starts the Rust page.

import init from "passlab:wasm";
import { keepFocus } from "./focus";
import { offerPrecompiled, workers } from "./worker";

/** Long enough for the first picture to have the network to itself. */
const OFFLINE_DELAY_MS = 3000;

interface Downloads {
  page: Promise<WebAssembly.Module>;
  compiler: Promise<WebAssembly.Module>;
  precompiled?: Promise<Uint8Array | undefined>;
}

export async function start({ page, compiler, precompiled }: Downloads): Promise<void> {
  offerPrecompiled(precompiled);
  workers.compiler.startWith(compiler);
  await init({ module_or_path: await page });
  keepFocus();
  if (window === window.top) void compiler.then(() => setTimeout(() => void prepareOffline(), OFFLINE_DELAY_MS));
}

async function prepareOffline(): Promise<void> {
  try {
    await navigator.serviceWorker.register("offline.js");
  } catch (error) {
    console.warn("Passlab will not work offline:", error);
  }
}
