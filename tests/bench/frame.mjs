// frame.mjs ADDRESS ROUNDS PACKAGE...: the CPU seconds that this process spends on a frame.
// Each round prints a line: first for JSON.stringify on a socket, then for each client's folder.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import net from "node:net";
import path from "node:path";

const [PLAYERS, SHOTS, world] = [64, 10, "node"];
const NAMES = Array.from({ length: PLAYERS }, (_, i) => `player-${i}`);
// In a round, the contenders alternate so that drift affects them alike.
const [TURNS, FRAMES, WARM_UP_ROUNDS] = [10, 50, 3];
const [address, rounds, ...packages] = process.argv.slice(2);

const socket = net.connect({ host: "127.0.0.1", port: Number(address.split(":")[1]) });
let [received, onData] = ["", () => {}];
socket.setNoDelay().setEncoding("utf8").on("data", (text) => {
  received += text;
  onData();
});

function exchange(requests) {
  socket.write(requests.map((request) => JSON.stringify(request) + "\n").join(""));
  return new Promise((resolve) => {
    onData = () => {
      const lines = received.split("\n");
      if (lines.length > requests.length) {
        received = lines.pop();
        resolve(lines.map((line) => JSON.parse(line)));
      }
    };
  });
}

function plainFrame(tick, poses) {
  const requests = [{ op: "tick", world, tick, poses }];
  for (let i = 0; i < SHOTS; i++) {
    const [shooter, target] = [NAMES[i], NAMES[SHOTS + i]];
    const [from, to] = [poses[shooter].slice(0, 2), poses[target].slice(0, 2)];
    requests.push({ op: "validate-hit", world, target, from, to, shooter, at: tick, reach: 2 });
  }
  return exchange(requests);
}

function clientFrame(client, tick, poses) {
  const calls = [client.tick({ tick, poses })];
  for (let i = 0; i < SHOTS; i++) {
    const [shooter, target] = [NAMES[i], NAMES[SHOTS + i]];
    const [from, to] = [poses[shooter].slice(0, 2), poses[target].slice(0, 2)];
    calls.push(client.validateHit({ target, from, to, shooter, at: tick, reach: 2 }));
  }
  return Promise.all(calls);
}

let seed = 1;
const random = (most) => ((seed = (seed * 48271) % 2147483647) / 2147483647) * most;
const byName = (value) => Object.fromEntries(NAMES.map((name) => [name, value()]));
const scenes = Array.from({ length: 16 }, () => byName(() => [random(200), random(200), random(3)]));
const colliders = byName(() => ({ radius: 1 }));
const setUp = await exchange([{ op: "world-create", world }, { op: "put", world, colliders }]);
assert.ok(setUp.every((reply) => reply.ok));

const load = (folder) => createRequire(import.meta.url)(path.resolve(folder));
const clients = await Promise.all(packages.map((each) => load(each).connect({ address, world })));
const contenders = [plainFrame, ...clients.map((client) => clientFrame.bind(null, client))];
let clock = 0;

async function timeTurn(frame) {
  const start = process.cpuUsage();
  let hits = 0;
  for (let n = 0; n < FRAMES; n++) {
    hits += (await frame(clock++, scenes[n % scenes.length])).filter(({ valid }) => valid).length;
  }
  const { user, system } = process.cpuUsage(start);
  assert.ok(hits > FRAMES);
  return (user + system) / 1e6;
}

for (let round = -WARM_UP_ROUNDS; round < rounds; round++) {
  const seconds = contenders.map(() => 0);
  for (let turn = 0; turn < TURNS * contenders.length; turn++) {
    seconds[turn % contenders.length] += await timeTurn(contenders[turn % contenders.length]);
  }
  if (round >= 0) {
    console.log(...seconds.map((each) => each / TURNS / FRAMES));
  }
}
socket.destroy();
await Promise.all(clients.map((client) => client.close()));
