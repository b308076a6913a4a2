// What `collide web` serves, and to whom.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import http from "node:http";
import { text } from "node:stream/consumers";
import test from "node:test";

import { COLLIDE, startDaemon, startWeb, tokenFile } from "./programs.mjs";

const LEVEL = "docs/examples/demo.json";

async function send(web, path, { body, headers } = {}) {
  const options = { method: body === undefined ? "GET" : "POST", headers, agent: false };
  const [response] = await once(http.request(web.address + path, options).end(body), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const ask = async (web, request, headers) =>
  JSON.parse((await send(web, "api", { body: JSON.stringify(request), headers })).body);

test("it serves its own files, and no others", async (t) => {
  const web = await startWeb(t, await startDaemon(t));
  for (const name of readdirSync("client/web/page")) {
    const { body, headers } = await send(web, name === "index.html" ? "" : name);
    assert.equal(body, readFileSync(`client/web/page/${name}`, "utf8"));
    assert.match(headers["content-security-policy"], /default-src 'self'/);
  }
  assert.equal((await send(web, "..%2fweb.c")).status, 404);
  assert.equal((await send(web, "api")).status, 405);
  assert.equal(await web.stop(), 0);
});

test("it passes on reads, and nothing else", async (t) => {
  const web = await startWeb(t, await startDaemon(t, [LEVEL]));
  const before = await ask(web, { op: "worlds" });
  assert.ok(before.worlds[0].colliders > 0);
  for (const body of [
    '{"op":"delete","name":"swan"}',
    '{"op":"worlds","op":"delete","name":"swan"}',
    '{"op":"worlds"}\n{"op":"delete","name":"swan"}',
    '{"op":"worlds\\u0000","name":"swan"}',
    '{"op":"shoot","from":[0,0],"to":[1,1]}',
    '{"op":"auth","token":"a guess"}',
    "delete swan",
    "",
  ]) {
    assert.equal(JSON.parse((await send(web, "api", { body })).body).ok, false, body);
  }
  assert.deepEqual(await ask(web, { op: "worlds" }), before);
});

test("it refuses a foreign Host or Origin", async (t) => {
  const web = await startWeb(t, await startDaemon(t), [], ["--host", "inspector.test"]);
  for (const [headers, status] of [
    [{ Host: "localhost:9" }, 200],
    [{ Host: "inspector.test", Origin: "https://inspector.test" }, 200],
    [{ Origin: web.address.slice(0, -1) }, 200],
    [{ Host: "other.test" }, 403],
    [{ Host: "localhost.other.test" }, 403],
    [{ Origin: "http://other.test" }, 403],
    [{ Origin: "http://127.0.0.1:9" }, 403],
    [{ Origin: "null" }, 403],
  ]) {
    for (const [path, body] of [[""], ["metrics"], ["api", '{"op":"worlds"}']]) {
      const response = await send(web, path, { body, headers });
      assert.equal(response.status, status, `/${path} with ${JSON.stringify(headers)}`);
    }
  }
});

test("its token is its own, and guards the data", async (t) => {
  const ofDaemon = ["--token-file", tokenFile(t, "the-token-of-the-daemon")];
  const daemon = await startDaemon(t, [...ofDaemon, LEVEL]);
  const web = await startWeb(t, daemon, ofDaemon, ["--web-token-file", tokenFile(t, "watcher")]);
  for (const token of ["", "watch", "watcherwatcher", "the-token-of-the-daemon"]) {
    const headers = { Authorization: `Bearer ${token}` };
    assert.equal((await ask(web, { op: "worlds" }, headers)).error.code, "web-token");
    assert.equal((await send(web, "metrics", { headers })).status, 401);
  }
  const { body } = await send(web, "metrics", { headers: { Authorization: "Bearer watcher" } });
  assert.match(body, /^collided_worlds 1$/m);
});

test("it says why it won't start", async (t) => {
  const [daemon, token] = [await startDaemon(t), tokenFile(t, "shared")];
  for (const [words, message] of [
    [["web", "--listen", "0.0.0.0:0"], /--web-token-file/],
    [["web", "--listen", daemon.address], /cannot listen/],
    [["web", "--listen", "nonsense"], /HOST:PORT/],
    [["web", "--web-token-file", tokenFile(t, "")], /token/],
    [["--token-file", token, "web", "--web-token-file", token], /must differ/],
    [["web", "--open"], /no option/],
  ]) {
    const options = { encoding: "utf8", timeout: 10000 };
    const run = spawnSync(COLLIDE, ["--connect", daemon.address, ...words], options);
    assert.deepEqual([run.status, run.stdout], [2, ""]);
    assert.match(run.stderr, message);
  }
});

test("it outlives the daemon", async (t) => {
  const daemon = await startDaemon(t);
  const web = await startWeb(t, daemon);
  await daemon.stop();
  assert.equal((await send(web, "metrics")).status, 502);
  await startDaemon(t, [], daemon.address);
  assert.equal((await send(web, "metrics")).status, 200);
});
