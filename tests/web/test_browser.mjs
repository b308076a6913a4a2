// The inspector in Chromium, used as a game's developer would.
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readdirSync } from "node:fs";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

import collided from "../../client/node/index.js";
import { scratchFolder, startDaemon, startWeb, tokenFile } from "./programs.mjs";

const CHROMIUM = execSync("command -v chromium", { encoding: "utf8" }).trim();
const MARKUP = "<img src=x>";
const [GOOD, WARN, BAD, WHITE, PLAYER] = [
  [86, 214, 138],
  [255, 180, 84],
  [255, 123, 114],
  [227, 233, 242],
  [90, 169, 255],
];

async function openPage(context, url) {
  const browser = await chromium.launch({ executablePath: CHROMIUM });
  context.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1400, height: 800 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) {
      faults.push(request.url());
    }
  });
  await page.goto(url);
  return { page, faults };
}

/** Bob runs up behind a crate. Ann hits him in the open, is blocked, and then shoots from afar. */
async function playMatch(daemon, ticks) {
  const client = await collided.connect({ address: daemon.address, world: "match" });
  const call = (op, fields) => client.call(op, fields);
  await call("world-create", { world: "match", history: 32, record: true });
  const player = { type: "circle", radius: 1, tags: ["player"] };
  const crate = { type: "rect", x: 9, y: 6, width: 2, height: 6, tags: ["wall"] };
  await call("put", { colliders: { ann: player, bob: { ...player, x: 20 }, [MARKUP]: crate } });
  const shots = { 8: [0, 1], 28: [0, 15], 30: [12, 20] };
  for (let tick = 1; tick <= ticks; tick++) {
    await call("tick", { tick, poses: { bob: [20, Math.min(tick, 40) - 5] } });
    if (tick in shots) {
      const [x, y] = shots[tick];
      const shot = { shooter: "ann", target: "bob", reach: 1, from: [x, 0], to: [20, y - 1] };
      await call("validate-hit", { ...shot, at: y + 4 });
    }
  }
  await client.close();
}

async function eventually(check) {
  for (let tries = 200; ; tries--) {
    try {
      return await check();
    } catch (error) {
      if (tries === 0) {
        throw error;
      }
      await sleep(100);
    }
  }
}

const linkOf = (page) => new URLSearchParams(new URL(page.url()).hash.slice(1));

/** Where a point of the world is on the canvas, going by the address bar. */
async function pixelOf(page, [x, y]) {
  const [middleX, middleY, scale] = (
    await eventually(() => linkOf(page).get("view").split(","))
  ).map(Number);
  const { width, height } = await page.locator("#view").boundingBox();
  return { x: width / 2 + (x - middleX) * scale, y: height / 2 - (y - middleY) * scale };
}

async function dragShot(page, from, to) {
  const view = page.locator("#view");
  await page.keyboard.down("Shift");
  await view.hover({ position: await pixelOf(page, from) });
  await page.mouse.down();
  await view.hover({ position: await pixelOf(page, to) });
  await page.mouse.up();
  await page.keyboard.up("Shift");
}

/** Whether the picture has that colour within a few pixels of the point. */
async function isDrawn(page, point, colour) {
  const data = await page
    .locator("#view")
    .evaluate(
      (canvas, { x, y }) => [...canvas.getContext("2d").getImageData(x - 5, y - 5, 11, 11).data],
      await pixelOf(page, point),
    );
  const matches = (at) => colour.every((value, i) => Math.abs(data[at + i] - value) < 12);
  return data.some((_, at) => at % 4 === 0 && data[at + 3] > 200 && matches(at));
}

const assertDrawn = (page, point, colour) =>
  eventually(async () => assert.ok(await isDrawn(page, point, colour), `nothing at ${point}`));

const assertSays = (page, selector, pattern) =>
  eventually(async () => assert.match(await page.locator(selector).innerText(), pattern));

async function assertShowsBlockedShot(page) {
  await assertSays(page, "#details", /<img src=x> was in the way of the shot at bob/);
  await assertSays(page, "#now", /^tick 19$/);
  await assertDrawn(page, [5, 3.5], WARN); // the ray
  await assertDrawn(page, [11, 11], WARN); // the blocker
  await assertDrawn(page, [21, 14], WHITE); // bob then
  await assertDrawn(page, [21, 23], WHITE); // bob now
  assert.equal(await page.locator("main img, aside img").count(), 0);
}

test("a disputed shot is followed from a recording's list to its picture", async (t) => {
  const folder = scratchFolder(t);
  const recorder = await startDaemon(t, ["--record", folder]);
  await playMatch(recorder, 200);
  await recorder.stop();
  const file = readdirSync(folder).find((name) => name.includes("match"));
  const web = await startWeb(t, await startDaemon(t, ["--replay", `${folder}/${file}`]));
  const { page, faults } = await openPage(t, web.address);

  await assertSays(page, "#verdicts", /bad-origin[^]*blocked[^]*hit/);
  await page.getByLabel("Reason").selectOption("blocked");
  await assertSays(page, "#verdicts", /^28\s+ann → bob\s+blocked$/);
  await page.locator("#verdicts button").click();
  await assertShowsBlockedShot(page);

  const colleague = await page.context().browser().newPage({ viewport: page.viewportSize() });
  await colleague.goto(page.url());
  await assertShowsBlockedShot(colleague);

  await colleague.keyboard.press("j");
  await assertSays(colleague, "#details", /The shot hit bob/);
  await assertDrawn(colleague, [10, 0], GOOD);
  await colleague.keyboard.press("Shift+ArrowRight");
  await assertSays(colleague, "#now", /^tick 15$/);
  await colleague.keyboard.press("End");
  await assertSays(colleague, "#now", /^tick 200$/);
  assert.deepEqual(faults, []);
});

test("a live match is followed, inspected and shot at", async (t) => {
  const daemon = await startDaemon(t, ["--record", scratchFolder(t)]);
  const { page, faults } = await openPage(t, (await startWeb(t, daemon)).address);
  await assertSays(page, "#notice", /No worlds yet/);
  await playMatch(daemon, 30);
  await assertSays(page, "#worlds", /match[^]*3 colliders[^]*CPU[^]*KiB/);
  await assertSays(page, "#now", /^tick 30$/);
  await page.keyboard.press("f");
  await eventually(() => assert.match(linkOf(page).get("view"), /^10,12\.5,/));

  await page.locator("#view").click({ position: await pixelOf(page, [20, 25]) });
  await assertSays(page, "#details", /bob[^]*circle[^]*20, 25/);

  await dragShot(page, [0, 0], [20, 25]);
  await assertSays(page, "#details", /The shot hit <img src=x>/);
  await page.getByLabel("wall").uncheck();
  await dragShot(page, [0, 0], [20, 25]);
  await assertSays(page, "#details", /The shot hit bob/);
  await assertSays(page, "#verdict-count", /^3$/);

  await daemon.stop();
  await assertSays(page, "#notice", /The daemon doesn't answer/);
  assert.deepEqual(faults, []);
});

test("each kind of refusal is drawn as its shooter saw it", async (t) => {
  const daemon = await startDaemon(t, ["--record", scratchFolder(t)]);
  await playMatch(daemon, 30);
  const client = await collided.connect({ address: daemon.address, world: "match" });
  const shot = { op: "validate-hit", shooter: "ann", target: "bob", from: [0, 0], to: [40, 0] };
  const call = ({ op, ...fields }) => client.call(op, fields);
  await call({ op: "tick", tick: 31, poses: { ann: [-6, 0] } });
  await call({ ...shot, from: [-6, 0], at: 5, range: 16 });
  await call({ ...shot, at: 6, max_rewind: 2 });
  await call({ ...shot, shooter: null });
  const { page, faults } = await openPage(t, (await startWeb(t, daemon)).address);
  await assertSays(page, "#verdicts", /too-old/);

  await page.keyboard.press("j");
  await assertSays(page, "#details", /miss somebody → bob/);
  await page.keyboard.press("j");
  await assertSays(page, "#now", /^tick 6$/);
  await page.keyboard.press("j");
  await assertSays(page, "#details", /range of 16/);
  await assertDrawn(page, [8, 0], BAD);
  await assertDrawn(page, [10, 0], BAD);
  assert.ok(!(await isDrawn(page, [14, 0], BAD)), "the ray is solid beyond its range");
  assert.ok(!(await isDrawn(page, [0, 1], PLAYER)), "ann is drawn where she no longer was");

  await page.keyboard.press("l");
  await assertSays(page, "#details", /^Click a collider/);
  await assertSays(page, "#now", /^tick 31$/);
  await page.locator("#view").click({ position: await pixelOf(page, [20, 25]) });
  await assertSays(page, "#details", /^bob/);
  await call({ op: "update", name: "bob", data: "wounded" });
  await assertSays(page, "#details", /wounded/);

  await call({ op: "world-drop", world: "match" });
  await playMatch(daemon, 8);
  await assertSays(page, "#verdicts", /^8\s+ann → bob\s+hit$/);
  await client.close();
  assert.deepEqual(faults, []);
});

test("a shot from before a reset is not shown in the round after it", async (t) => {
  const folder = scratchFolder(t);
  const daemon = await startDaemon(t, ["--record", folder]);
  await playMatch(daemon, 30);
  const { page, faults } = await openPage(t, (await startWeb(t, daemon)).address);
  await assertSays(page, "#verdicts", /blocked/);
  const client = await collided.connect({ address: daemon.address, world: "match" });
  await client.call("tick", { tick: 10, reset: true, poses: { bob: [-20, 0] } });
  await client.call("tick", { tick: 35 });
  await client.close();
  await page.getByRole("button", { name: "blocked" }).click();
  await assertSays(page, "#hint", /before the clock was reset/);

  await daemon.stop();
  await startDaemon(t, ["--replay", `${folder}/${readdirSync(folder)[0]}`], daemon.address);
  await assertSays(page, "#worlds", /match#1/);
  await page.goto(new URL("#world=match&at=19&shot=2", page.url()).href);
  await eventually(() => assert.equal(linkOf(page).get("world"), "match#1"));
  await assertShowsBlockedShot(page);
  assert.deepEqual(faults, []);
});

test("a door that has shut on a muzzle is drawn shut", async (t) => {
  const daemon = await startDaemon(t, ["--record", scratchFolder(t)]);
  await playMatch(daemon, 5);
  const client = await collided.connect({ address: daemon.address, world: "match" });
  const door = { type: "rect", x: 2, y: 10, width: 1, height: 6 };
  await client.call("put", { name: "door", collider: door });
  await client.call("tick", { tick: 6 });
  await client.call("tick", { tick: 7, poses: { door: [2, -3] } });
  const shot = { shooter: "ann", target: "bob", reach: 4, from: [4, 0], to: [20, 1], at: 6 };
  await client.call("validate-hit", shot);
  await client.close();
  const { page } = await openPage(t, `${(await startWeb(t, daemon)).address}#world=match&shot=1`);
  await assertSays(page, "#details", /door stands between ann and/);
  await assertDrawn(page, [3, -3], BAD);
});

test("a trial that starts on the level's walls is not fired by them", async (t) => {
  const daemon = await startDaemon(t);
  const client = await collided.connect({ address: daemon.address });
  const parts = [0, 10, 30].map((x) => ({ type: "rect", x, width: 2, height: 20 }));
  const bob = { type: "circle", x: 20, y: 10, radius: 1 };
  await client.call("put", { colliders: { walls: { type: "compound", parts }, bob } });
  await client.close();
  const { page } = await openPage(t, (await startWeb(t, daemon)).address);
  await dragShot(page, [2.05, 10], [20, 10]);
  await assertSays(page, "#details", /somebody → walls/);
  await dragShot(page, [20, 10], [5, 10]);
  await assertSays(page, "#details", /bob → walls/);
});

test("a filter searches past pages that have no match", async (t) => {
  const daemon = await startDaemon(t, ["--record", scratchFolder(t), "--max-work", "5000"]);
  await playMatch(daemon, 8);
  const client = await collided.connect({ address: daemon.address, world: "match" });
  for (let i = 0; i < 600; i++) {
    await client.call("validate-hit", { target: "bob", from: [0, 50], to: [1, 50] });
  }
  await client.close();
  const { page } = await openPage(t, (await startWeb(t, daemon)).address);
  await assertSays(page, "#verdicts", /miss/);
  await page.getByLabel("Shooter").fill("ann");
  await assertSays(page, "#verdicts", /^8\s+ann → bob\s+hit$/);
});

test("the page says which token is wrong", async (t) => {
  const daemon = await startDaemon(t, ["--token-file", tokenFile(t, "the-token-of-the-daemon")]);
  const own = ["--web-token-file", tokenFile(t, "watcher")];
  const web = await startWeb(t, daemon, ["--token-file", tokenFile(t, "a-stale-token")], own);
  const { page, faults } = await openPage(t, web.address);
  await assertSays(page, "#notice", /Sign in/);
  for (const [token, notice] of [
    ["догадка", /That token is wrong/],
    ["watcher", /The daemon refuses the inspector's token/],
  ]) {
    await page.keyboard.insertText(token);
    await page.keyboard.press("Enter");
    await assertSays(page, "#notice", notice);
  }
  assert.deepEqual(faults, []);
});
