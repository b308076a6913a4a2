// The list of a world's verdicts, newest first.

import { ask } from "./api.js";
import { byId, element, setChildren, setText } from "./dom.js";
import { REASONS, Shot } from "./shot.js";

const PAGE_SIZE = 100;

const list = byId("verdicts", HTMLElement);
const form = byId("verdict-filter", HTMLFormElement);
const olderButton = byId("older", HTMLButtonElement);
form.querySelector("select")?.append(...REASONS.map((reason) => new Option(reason)));

export class VerdictList {
  /** @type {{shot: Shot, row: HTMLElement}[]} */
  #entries = [];
  /** @type {number | undefined} */
  #selected;
  /** Counts changes of filter, so that a reply to an earlier one is dropped. */
  #epoch = 0;
  #total = -1;
  /** Where the next page of older shots ends. @type {number | undefined} */
  #older;

  /**
   * @param {string} world
   * @param {(shot: Shot) => void} choose
   */
  constructor(world, choose) {
    this.world = world;
    this.choose = choose;
    this.#clear();
    form.onsubmit = (event) => event.preventDefault();
    form.oninput = () => {
      this.#clear();
      this.refresh(false);
    };
    olderButton.onclick = () => this.#load(this.#older);
  }

  close() {
    this.#clear();
    form.oninput = olderButton.onclick = null;
  }

  #clear() {
    this.#epoch++;
    this.#entries = [];
    this.#total = -1;
    list.replaceChildren();
    olderButton.hidden = true;
  }

  /**
   * Fetches the newest verdicts. The rows stay put while they are being used.
   * @param {boolean} isPaused
   */
  async refresh(isPaused) {
    const inUse = isPaused || list.matches(":hover") || list.querySelector(":focus-visible");
    await this.#load(undefined, Boolean(inUse) && this.#entries.length > 0);
  }

  /** @param {number} [before] adds older ones, rather than start from the newest */
  async #load(before, onlyCount = false) {
    const epoch = this.#epoch;
    const filter = Object.fromEntries([...new FormData(form)].filter(([, value]) => value !== ""));
    const request = {
      world: this.world,
      before: before ?? Number.MAX_SAFE_INTEGER,
      limit: onlyCount ? 1 : PAGE_SIZE,
    };
    // The list of worlds reports a lost daemon.
    const page = await ask("verdicts", { ...request, ...filter }).catch(() => undefined);
    if (!page || epoch !== this.#epoch) {
      return;
    }
    setText(byId("verdict-count", HTMLElement), page.total.toLocaleString("en"));
    if (before !== undefined || (!onlyCount && page.total !== this.#total)) {
      this.#total = page.total;
      const known = new Map(this.#entries.map((entry) => [entry.shot.number, entry]));
      const entries = page.verdicts
        .reverse()
        .map((verdict) => known.get(verdict.number) ?? this.#entry(new Shot(verdict)));
      this.#entries = before === undefined ? entries : [...this.#entries, ...entries];
      this.#older = page.next;
      olderButton.hidden = !page.truncated;
      setChildren(
        list,
        this.#entries.map(({ row }) => row),
      );
      this.select(this.#selected);
    }
    const none =
      Object.keys(filter).length > 0
        ? "No shot matches."
        : "No shots yet. They appear as they are judged.";
    const isEmpty = this.#entries.length === 0 && olderButton.hidden;
    setText(byId("no-verdicts", HTMLElement), isEmpty ? none : "");
  }

  /** @param {Shot} shot */
  #entry(shot) {
    const tick = element("span", "faint", String(shot.tick ?? ""));
    const row = element(
      "button",
      "row",
      tick,
      element("span", "", shot.title),
      element("span", shot.tone, shot.reason),
    );
    row.onclick = () => this.choose(shot);
    return { shot, row };
  }

  /** @param {number} [number] */
  select(number) {
    this.#selected = number;
    this.#entries.forEach(({ shot, row }) => (row.ariaCurrent = String(shot.number === number)));
  }

  /** @param {1 | -1} direction down or up the list */
  step(direction) {
    const current = this.#entries.findIndex(({ shot }) => shot.number === this.#selected);
    const entry = this.#entries[current < 0 ? 0 : current + direction];
    entry?.row.scrollIntoView({ block: "nearest" });
    entry?.row.click();
  }
}
