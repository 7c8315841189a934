// Inlined into index.html, so that both large downloads start before any script has arrived.

import { loadWasm } from "./cache";
import { site } from "./site";

const loading = document.getElementById("loading")!;
try {
  const [page, compiler] = [loadWasm(site.page.wasm), loadWasm(site.compiler.wasm)];
  const { start } = (await import(new URL(site.page.script, location.href).href)) as typeof import("./page");
  await start(page, compiler);
  loading.remove();
} catch (error) {
  loading.textContent = `Passlab did not start (${String(error)}). Reload the page to try again.`;
}
