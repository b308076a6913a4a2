// The real daemon, and a scripted stand-in for the faults that it doesn't have.
import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { createInterface } from "node:readline";

export const COLLIDED = `${process.env.COLLIDE_BUILD}/collided`;

export async function startDaemon(context, listen = "127.0.0.1:0", ...options) {
  const daemon = spawn(COLLIDED, ["--listen", listen, ...options, "docs/examples/demo.json"]);
  const exited = once(daemon, "exit");
  const stop = () => {
    daemon.kill("SIGKILL");
    return exited;
  };
  context.after(stop);
  for await (const line of createInterface({ input: daemon.stderr })) {
    const [, address] = line.split("listening on ");
    if (address) {
      return { address, stop };
    }
  }
  throw new Error("the daemon did not start");
}

// Answers `op` with `reply`, or hangs up when that is null. All else succeeds.
export async function startScript(context, op, reply) {
  const seen = [];
  const server = net.createServer((peer) => {
    peer.on("error", () => peer.destroy());
    createInterface({ input: peer }).on("error", () => peer.destroy()).on("line", (line) => {
      if (peer.writable) {
        seen.push(JSON.parse(line));
        const answer = seen.at(-1).op === op ? reply : '{"ok":true}\n';
        void (answer === null ? peer.end() : peer.write(answer));
      }
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => void server.close());
  return { address: `127.0.0.1:${server.address().port}`, seen };
}
