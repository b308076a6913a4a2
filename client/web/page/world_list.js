// The list of worlds, with their figures.

import { byId, element, setChildren, setText } from "./dom.js";

/** @typedef {import("collided").World} World */

const list = byId("worlds", HTMLElement);
const filter = byId("world-filter", HTMLInputElement);

/** @param {number} bytes */
function sizeText(bytes) {
  const power = Math.min(Math.max(Math.floor(Math.log2(bytes || 1) / 10), 1), 3);
  const size = bytes / 1024 ** power;
  return `${size.toFixed(size < 10 ? 1 : 0)} ${["KiB", "MiB", "GiB"][power - 1]}`;
}

/** @param {string} name */
function makeRow(name) {
  const row = element(
    "a",
    "row",
    element("b", "", name),
    ...["", "faint", "faint"].map((style) => element("span", style)),
  );
  row.href = `#${new URLSearchParams({ world: name })}`;
  return { row, cpu: NaN, time: NaN };
}

export class WorldList {
  /** @type {Map<string, ReturnType<makeRow>>} */
  #entries = new Map();

  constructor() {
    filter.oninput = () => this.#arrange();
  }

  /** @param {World[]} worlds */
  update(worlds) {
    this.#entries = new Map(
      worlds.map(({ name }) => [name, this.#entries.get(name) ?? makeRow(name)]),
    );
    for (const world of worlds) {
      this.#describe(world);
    }
    setText(byId("world-count", HTMLElement), String(worlds.length));
    this.#arrange();
  }

  /** @param {World} world */
  #describe({
    name,
    colliders,
    replay,
    recording,
    tick_rate: rate = 0,
    cpu_us: cpu = 0,
    memory = 0,
  }) {
    const entry = this.#entries.get(name) ?? makeRow(name);
    const time = performance.now();
    const load = Math.max((cpu - entry.cpu) / (time - entry.time) / 10, 0) || 0;
    Object.assign(entry, { cpu, time });
    const [, badge, contents, cost] = entry.row.children;
    badge.className = replay ? "warn" : "bad";
    const recorded = recording === undefined ? "" : recording ? "● rec" : "rec stopped";
    setText(badge, replay ? "replay" : recorded);
    const count = `${colliders.toLocaleString("en")} collider${colliders === 1 ? "" : "s"}`;
    setText(contents, `${count} · ${rate > 0 ? `${Math.round(rate)} Hz` : "not ticking"}`);
    setText(cost, `${load.toFixed(1)}% CPU · ${sizeText(memory)}`);
  }

  /** @param {string | undefined} current */
  select(current) {
    this.#entries.forEach(({ row }, name) => (row.ariaCurrent = String(name === current)));
  }

  #arrange() {
    const wanted = [...this.#entries].filter(([name]) =>
      name.toLowerCase().includes(filter.value.toLowerCase()),
    );
    setChildren(
      list,
      wanted.map(([, { row }]) => row),
    );
    filter.hidden = this.#entries.size < 8 && filter.value === "";
  }
}
