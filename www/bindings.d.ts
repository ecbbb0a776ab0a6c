/** What wasm-bindgen generates for the page's module, as far as the boot script and the worker use it. */
declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(options: { module: WebAssembly.Module }): unknown;
  start_page(spawnWorker: () => Worker, filesOf: (transfer: DataTransfer) => Promise<unknown[]>): void;
  unpack(base64: string, known: Uint8Array): Uint8Array<ArrayBuffer>;
};

/** The same for the worker's module. */
declare const engine: {
  initSync(options: { module: WebAssembly.Module }): unknown;
  start_worker(): void;
};

/** The same for `xtask/cel`. */
declare const cel: {
  initSync(options: { module: BufferSource }): unknown;
  ask(rule: string, inputs?: string): string;
};
