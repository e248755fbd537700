// A throwaway sshd on the loopback, and a relay to it that adds latency.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { freePort, listening } from "./apps.js";

/** Writes `computers.toml` with `near`, and with `far`, whose round trips take `latency` ms longer. */
export async function startMachines(folder, latency) {
  for (const key of ["host", "user"])
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", `${folder}/${key}`]);
  const port = await freePort();
  const options = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${folder}/host`,
    `AuthorizedKeysFile ${folder}/user.pub`,
    "StrictModes no",
    "PidFile none",
    `SetEnv PATH=${process.env.PATH}`,
  ];
  writeFileSync(`${folder}/sshd_config`, options.join("\n"));
  if (process.getuid() === 0) mkdirSync("/run/sshd", { recursive: true });
  const sshd = spawn("/usr/sbin/sshd", ["-D", "-f", `${folder}/sshd_config`]);
  await listening(port);
  const relay = createServer({ noDelay: true }, (near) => {
    const far = connect({ port, host: "127.0.0.1", noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on("data", (chunk) => setTimeout(() => to.write(chunk), latency / 2));
      from.on("close", () => setTimeout(() => to.destroy(), latency / 2)).on("error", () => {});
    }
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");
  writeFileSync(`${folder}/known_hosts`, `* ${readFileSync(`${folder}/host.pub`)}`);
  const entry = ([name, at]) => `[${name}]\nssh = "127.0.0.1:${at}"\nidentity = "user"\nknown_hosts = "known_hosts"\n`;
  writeFileSync(
    `${folder}/computers.toml`,
    Object.entries({ near: port, far: relay.address().port }).map(entry).join(""),
  );
  return () => (sshd.kill(), relay.close());
}
