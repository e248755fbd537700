import { execSync } from "node:child_process";

const browser = process.env.TEACHREPLAY_BROWSER ?? execSync("command -v chromium-headless-shell").toString().trim();

export default {
  testMatch: "peer.spec.js",
  fullyParallel: true,
  reporter: "dot",
  outputDir: process.env.SCRATCH,
  use: { launchOptions: { executablePath: browser } },
};
