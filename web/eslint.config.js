import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/dist/", "**/dist-game/", "target/"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser } },
  { files: ["web/tests/**"], languageOptions: { globals: globals.node } },
];
