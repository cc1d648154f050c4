// Starts the page's islands. This is a file, not an inline script, so the CSP needs no nonce.
import init, * as app from "./app.js";

// Built on the origin, because fetch refuses a URL that has inherited the page's user:password@.
const wasm = location.origin + new URL("app_bg.wasm", import.meta.url).pathname;
const islands = document.querySelectorAll("leptos-island");
if (islands.length > 0) {
  await init({ module_or_path: wasm });
  app.hydrate();
  for (const island of islands) app[island.dataset.component](island);
}
document.documentElement.dataset.ready = "";
