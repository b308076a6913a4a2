// Runs from the root of the checkout, as a copy beside the installed package.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { Client, CollidedError, ConnectionLost, connect } from "collided";
import { COLLIDED, startDaemon, startScript } from "./servers.mjs";

const BALL = { type: "circle", radius: 1 };
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));
const run = (file, ...args) => execFileSync(file, args, { encoding: "utf8" });

function open(context, { address }, options) {
  const client = new Client({ address, ...options });
  context.after(() => client.close());
  return client;
}

test("every operation has a method, declared with its fields", () => {
  const { operations } = JSON.parse(run(COLLIDED, "--operations"));
  const declarations = fs.readFileSync(beside("node_modules/collided/types.d.ts"), "utf8");
  assert.ok(operations.length > 20);
  for (const { name, fields } of operations) {
    const method = name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
    assert.equal(typeof Client.prototype[method], "function", name);
    assert.ok(declarations.includes(`\n  ${method}(`), name);
    for (const field of fields) {
      assert.ok(new RegExp(`\\b${field.name}\\??: `).test(declarations), `${name}: ${field.name}`);
    }
  }
  assert.equal(createRequire(import.meta.url)("collided").connect, connect);
});

test("a match in a world that it creates", async (t) => {
  const client = await open(t, await startDaemon(t), { world: "m" }).connect();
  await assert.rejects(client.list(), { name: "CollidedError", code: "unknown-world" });
  client.worldCreate({ world: "m" });
  client.put({ colliders: new Map([["é", BALL]]) });
  client.tick({ tick: 1, poses: { é: [10, 0] } });
  client.tick({ tick: 2, poses: { é: Float32Array.of(10, 4) }, teleports: new Set() });
  assert.ok((await client.validateHit({ target: "é", from: [0, 0], to: [20, 0], at: 1 })).valid);
  assert.ok((await client.list({ world: "default" })).names.includes("swan"));
  await assert.rejects(client.get({ name: "é", at: 3 }), {
    code: "out-of-history",
    details: { oldest: 1, newest: 2 },
  });
  const last = client.list();
  await client.close();
  assert.deepEqual((await last).names, ["é"]);
  await assert.rejects(client.ping(), { code: "closed" });
});

test("requests behind a failed use don't land in another world", async (t) => {
  const client = open(t, await startDaemon(t));
  const calls = [client.use({ world: "nowhere" }), client.delete({ name: "swan" })];
  await Promise.all(calls.map((call) => assert.rejects(call, { code: "unknown-world" })));
  assert.ok((await client.get({ name: "swan" })).collider);
});

test("numbers that are not finite are never sent", async (t) => {
  const script = await startScript(t);
  const client = open(t, script);
  for (const bad of [NaN, Infinity, -Infinity, Object(NaN), Float64Array.of(NaN), new Set([NaN])]) {
    await assert.rejects(client.get({ name: "a", at: bad }), RangeError);
    await assert.rejects(client.put({ name: "a", collider: { data: { deep: [[bad]] } } }), RangeError);
  }
  await client.ping();
  assert.deepEqual(script.seen, [{ op: "ping" }]);
});

test("a pipeline larger than every buffer, with characters split between reads", async (t) => {
  const client = open(t, await startDaemon(t), { timeout: 120000 });
  const data = "€".repeat(1300);
  await client.put({ name: "big", collider: { ...BALL, data } });
  const ids = Array.from({ length: 20000 }, (_, i) => String(i).padStart(200, "0"));
  const replies = await Promise.all(ids.map((id) => client.call("get", { id, name: "big" })));
  assert.ok(replies.every((reply, i) => reply.id === ids[i] && reply.collider.data === data));
});

test("a reconnect restores token and world", async (t) => {
  const folder = fs.mkdtempSync(`${os.tmpdir()}/collided-`);
  t.after(() => fs.rmSync(folder, { recursive: true }));
  const token = "a-token-for-the-tests";
  fs.writeFileSync(`${folder}/token`, token, { mode: 0o600 });
  const start = () => startDaemon(t, `unix:${folder}/socket`, "--token-file", `${folder}/token`);
  const daemon = await start();
  await assert.rejects(connect({ address: daemon.address, token: "no" }), { code: "unauthorized" });
  await open(t, daemon, { token: `${token}\r\n` }).ping();
  const client = open(t, daemon);
  await client.auth({ token });
  await client.worldCreate({ world: "m" });
  await client.use({ world: "m" });
  await daemon.stop();
  await assert.rejects(client.ping(), ConnectionLost);
  await assert.rejects(client.ping(), { code: "connect-failed" });
  await start();
  await assert.rejects(client.list(), { code: "unknown-world" });
  await client.worldCreate({ world: "m" });
  assert.deepEqual((await client.list()).names, []);
});

test("a lost connection repeats nothing", async (t) => {
  const script = await startScript(t, "delete", null);
  const client = open(t, script, { token: "t", world: "m" });
  const calls = [client.delete({ name: "a" }), client.move({ name: "a", x: 1 })];
  await Promise.all(calls.map((call) => assert.rejects(call, { code: "connection-lost" })));
  await client.ping();
  assert.deepEqual(script.seen.map(({ op }) => op), ["auth", "delete", "auth", "ping"]);
  assert.deepEqual(script.seen[2], { op: "auth", token: "t", world: "m" });
});

test("silence and nonsense", async (t) => {
  for (const op of ["auth", "ping"]) {
    const client = open(t, await startScript(t, op, '{"ok":'), { world: "m", timeout: 200 });
    await assert.rejects(client.ping(), { name: "ConnectionLost", code: "timeout" });
  }
  for (const nonsense of ["-ERR\n", "null\n", '{"ok":false}\n']) {
    const client = open(t, await startScript(t, "ping", nonsense));
    await assert.rejects(client.ping(), (e) => e instanceof CollidedError && e.code === "bad-reply");
    assert.ok((await client.stats()).ok);
  }
});

test("TLS through HAProxy, with the certificate and its name checked", async (t) => {
  const { PROXY_PORT: port, PROXY_TOKEN: token, PROXY_CERTIFICATE: file } = process.env;
  const ca = fs.readFileSync(file);
  const through = (host, tls) => open(t, { address: `${host}:${port}` }, { token, tls });
  assert.ok((await through("localhost", { ca }).pointIn({ name: "swan", point: [0, 0] })).inside);
  const refused = (message) => ({ code: "connect-failed", message });
  await assert.rejects(through("localhost", true).ping(), refused(/self.signed/));
  await assert.rejects(through("127.0.0.1", { ca }).ping(), refused(/altnames/));
  assert.throws(() => new Client({ address: "unix:socket", tls: true }), TypeError);
});

test("bad options", () => {
  for (const address of ["", "host", "host:", "host:70000", "unix:"]) {
    assert.throws(() => new Client({ address }), TypeError);
  }
  assert.throws(() => new Client("127.0.0.1:1"), TypeError);
  assert.throws(() => new Client({ port: 1 }), TypeError);
  assert.throws(() => new Client({ timeout: 0 }), RangeError);
});

test("the README", async (t) => {
  const { address } = await startDaemon(t);
  const [, code] = /```js\n(.*?)```/s.exec(fs.readFileSync("client/node/README.md", "utf8"));
  fs.writeFileSync(beside("readme.mjs"), code.replace("127.0.0.1:7421", address));
  assert.ok(run(process.execPath, beside("readme.mjs")).startsWith("true\n"));
});
