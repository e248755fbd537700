import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "**/node_modules", "**/.app"] },
  js.configs.recommended,
  { languageOptions: { globals: { ...globals.browser, CHANNEL: "readonly", teachreplayTell: "readonly" } } },
  { files: ["bench/**", "runner/tests/hosts/**"], languageOptions: { globals: globals.node } },
];
