// The daemon and `collide web`, each stopped when the test that started it ends.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";

export const COLLIDE = `${process.env.COLLIDE_BUILD}/collide`;
const COLLIDED = `${process.env.COLLIDE_BUILD}/collided`;

export function scratchFolder(context) {
  const folder = mkdtempSync(`${tmpdir()}/collide-web-`);
  context.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export function tokenFile(context, token) {
  const path = `${scratchFolder(context)}/token`;
  writeFileSync(path, `${token}\n`, { mode: 0o600 });
  return path;
}

async function start(context, program, words, stream, pattern) {
  const child = spawn(program, words);
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill("SIGTERM");
    return (await exited)[0];
  };
  context.after(stop);
  for await (const line of createInterface({ input: child[stream] })) {
    const [, address] = line.match(pattern) ?? [];
    if (address) {
      child[stream].resume();
      return { address, stop };
    }
  }
  throw new Error(`${program} did not start`);
}

export const startDaemon = (context, options = [], listen = "127.0.0.1:0") =>
  start(context, COLLIDED, ["--listen", listen, ...options], "stderr", /listening on (.*)/);

/** `before` are options of collide, and `after` those of its web command. */
export function startWeb(context, daemon, before = [], after = []) {
  const words = ["--connect", daemon.address, ...before, "web", "--listen", "127.0.0.1:0"];
  return start(context, COLLIDE, [...words, ...after], "stdout", /^(http:.*\/)$/);
}
