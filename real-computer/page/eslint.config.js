// Its paths are from the root of the repository, where `npm run lint` starts it.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "**/node_modules", "**/.app", "real-computer/page/dist", "reports/assets/dist"] },
  js.configs.recommended,
  {
    languageOptions: {
      globals: {
        ...globals.browser,
        CHANNEL: "readonly",
        CLOCK: "readonly",
        teachreplaySend: "readonly",
        toDriver: "readonly",
      },
    },
  },
  {
    files: [
      "examples/agents/**",
      "tools/bench/**",
      "real-computer/page/bundle.js",
      "real-computer/page/tests/**",
      "runner/templates/**",
      "runner/tests/hosts/**",
      "tools/simulation/demonstrate.mjs",
    ],
    languageOptions: { globals: globals.node },
  },
];
