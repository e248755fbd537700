// Makes `dist/` from the modules in the folders beside it, and that of the HTML report and the trace from theirs. With
// `--check` it only says whether they are up to date.
// The bundles are committed, so that building teachreplay needs no Node.js.

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const pageScripts = buildSync({
  absWorkingDir: fileURLToPath(new URL(".", import.meta.url)),
  entryPoints: {
    agent: "agent/main.js",
    hooks: "hooks/main.js",
    bidi: "bidi/main.js",
    clock: "clock/main.js",
    "stand-in": "stand-in/main.js",
  },
  outdir: "dist",
  bundle: true,
  // Bare statements: the runner puts them into a function, together with CHANNEL.
  format: "esm",
  // Every document parses them anew. Names are kept, for the stack of an error.
  minifyWhitespace: true,
  lineLimit: 120,
  write: false,
});

const reportScripts = buildSync({
  absWorkingDir: fileURLToPath(new URL("../../reports/assets", import.meta.url)),
  entryPoints: { report: "report.js", trace: "trace/main.js" },
  outdir: "dist",
  bundle: true,
  format: "esm",
  minifyWhitespace: true,
  lineLimit: 120,
  write: false,
});

for (const { path, text } of [...pageScripts.outputFiles, ...reportScripts.outputFiles]) {
  if (!process.argv.includes("--check")) {
    writeFileSync(path, text);
  } else if (readFileSync(path, "utf8") !== text) {
    console.error(`${path} is out of date; run: tools/run bundle`);
    process.exitCode = 1;
  }
}
