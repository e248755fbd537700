import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "**/node_modules", "**/.app", "real-computer/page/dist", "reports/assets/dist"] },
  js.configs.recommended,
  {
    languageOptions: {
      globals: { ...globals.browser, CHANNEL: "readonly", teachreplaySend: "readonly", toDriver: "readonly" },
    },
  },
  {
    files: [
      "bench/**",
      "real-computer/page/bundle.js",
      "real-computer/page/tests/**",
      "runner/templates/**",
      "runner/tests/hosts/**",
      "simulation/teacher/**",
    ],
    languageOptions: { globals: globals.node },
  },
];
