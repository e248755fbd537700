// Runs each suite with the given binary, and prints every case as right, red or a false green.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";

const EXIT_BAD_FILE = 2;
const EXIT_NO_CASE = 4;

const [binary, ...filters] = process.argv.slice(2);
const counts = { right: 0, red: 0, "false green": 0 };

function count(outcome, id, detail = "") {
  counts[outcome] += 1;
  console.log(`${outcome.padEnd(12)} ${id}  ${detail}`.trimEnd());
}

function countResult(result) {
  if (result.verdict === "passed") {
    count("right", result.id);
  } else if (result.mismatch === "false-success") {
    count("false green", result.id);
  } else if (result.failure) {
    count("red", result.id, `(step ${result.failure.step}, ${result.failure.cause}: ${result.failure.message})`);
  } else {
    count("red", result.id, `(${result.verdict})`);
  }
}

/** A binary that refuses a suite cannot list its cases either, so their names are read from the file. */
function countRefused(suite, file) {
  for (const line of readFileSync(file, "utf8").matchAll(/^name = "(?<name>.+)"$/gm)) {
    const id = `${suite}::${line.groups.name}`;
    if (filters.length === 0 || filters.some((filter) => id.includes(filter))) {
      count("red", id, "(the suite was refused)");
    }
  }
}

function measure(suite) {
  const file = `suites/${suite}.suite.toml`;
  const out = `.teachreplay/${suite}`;
  const report = `${out}/report.json`;
  mkdirSync(out, { recursive: true });
  rmSync(report, { force: true });
  const options = ["--jobs", "1", "--out", out, "--json", report];
  const run = spawnSync(binary, ["run", ...options, file, ...filters], { encoding: "utf8" });
  if (run.error) throw run.error;
  if (run.status === EXIT_NO_CASE) return;
  if (run.status === EXIT_BAD_FILE) {
    process.stderr.write(run.stderr);
    countRefused(suite, file);
    return;
  }
  for (const result of JSON.parse(readFileSync(report, "utf8")).cases) {
    countResult(result);
  }
}

for (const file of readdirSync("suites")) {
  measure(file.replace(".suite.toml", ""));
}
console.log(`\n${counts.right} right, ${counts.red} red, ${counts["false green"]} false green`);
