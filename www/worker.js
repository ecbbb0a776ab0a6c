// The first message holds the page's wasm module and the payloads. The engine then listens for the rest.
addEventListener(
  "message",
  ({ data: { pageModule, engineModule, payloads } }) => {
    /**
     * @param {"engine" | "catalogue" | "cel"} name
     * @param {Uint8Array} known What it was packed against.
     */
    function unpack(name, known = new Uint8Array()) {
      wasm_bindgen.initSync({ module: pageModule });
      return wasm_bindgen.unpack(payloads[name], known);
    }
    /** @type {ReturnType<typeof unpack> | undefined} */
    let engineBytes;
    const unpackEngine = () => (engineBytes ??= unpack("engine"));

    // `src/schema` calls these when it first needs the catalogue, or meets a CEL rule.
    Object.assign(globalThis, {
      unpackCatalogue: () => unpack("catalogue"),
      startCel: () => cel.initSync({ module: unpack("cel", unpackEngine()) }),
      askCel: cel.ask,
    });
    const module = engineModule ?? new WebAssembly.Module(unpackEngine());
    // The page keeps it for the next worker.
    if (!engineModule) postMessage(module);
    engine.initSync({ module });
    engine.start_worker();
  },
  { once: true },
);
