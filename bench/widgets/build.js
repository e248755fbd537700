// Bundles each library's pages into one folder, which is the whole app that the suites copy and start.
import { copyFileSync } from "node:fs";
import { build } from "esbuild";

// ESLint and Prettier both leave this folder alone.
const APP = ".teachreplay/.app";
const LIBRARIES = ["element-plus", "react-aria", "choices", "tabulator", "ace"];

await build({
  entryPoints: LIBRARIES.map((library) => `pages/${library}.js`),
  outdir: APP,
  bundle: true,
  minify: true,
  define: {
    "process.env.NODE_ENV": '"production"',
    __VUE_OPTIONS_API__: "true",
    __VUE_PROD_DEVTOOLS__: "false",
    __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: "false",
  },
});
copyFileSync("server.js", `${APP}/server.mjs`);
