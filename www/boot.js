// Unpacks the page's wasm module from index.html, and starts the page with it.

import { filesOf } from "./folders.js";

/** @param {string} id */
const textOf = (id) => document.getElementById(id)?.textContent ?? "";

/**
 * Browsers read the text of a template faster than that of a script.
 * @param {string} id
 */
const payloadOf = (id) => /** @type {HTMLTemplateElement} */ (document.getElementById(id)).content.textContent ?? "";

/** @param {string} id */
function bytesOf(id) {
  const binary = atob(payloadOf(id));
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

try {
  // The browser compiles the module while it unpacks it. A `Blob` would first go through another process.
  const unpacked = new Response(bytesOf("wasm")).body?.pipeThrough(new DecompressionStream("deflate"));
  const headers = { "Content-Type": "application/wasm" };
  const pageModule = await WebAssembly.compileStreaming(new Response(unpacked, { headers }));
  await wasm_bindgen({ module_or_path: pageModule });
  // The worker's payloads stand below this script.
  if (document.readyState === "loading") await new Promise((done) => addEventListener("DOMContentLoaded", done));

  // A blob: worker inherits the page's content security policy. One loaded from a URL would not.
  const source = URL.createObjectURL(new Blob([textOf("bindings"), textOf("worker")], { type: "text/javascript" }));
  /** @type {WebAssembly.Module | undefined} The first worker unpacks and compiles it, and sends it here. */
  let engineModule;
  const spawnWorker = () => {
    const worker = new Worker(source);
    worker.addEventListener("message", (event) => {
      if (!(event.data instanceof WebAssembly.Module)) return;
      engineModule = event.data;
      event.stopImmediatePropagation();
    });
    const payloads = { engine: payloadOf("engine-module"), cel: payloadOf("cel-module"), catalogue: payloadOf("catalogue") };
    worker.postMessage({ pageModule, engineModule, payloads });
    return worker;
  };
  wasm_bindgen.start_page(spawnWorker, filesOf);
} catch (error) {
  document.getElementById("loading")?.replaceChildren(`whyplan could not start in this browser: ${error}`);
}
