import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["dist", "target", "test-results"] },
  js.configs.recommended,
  {
    files: ["www/**"],
    languageOptions: { globals: { ...globals.browser, wasm_bindgen: "readonly", engine: "readonly", cel: "readonly" } },
  },
  {
    // These run in Node, and hand functions to a browser.
    ignores: ["www/**"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
