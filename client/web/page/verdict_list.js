// The list of a world's verdicts, newest first.

import { ask } from "./api.js";
import { byId, element, setChildren, setText } from "./dom.js";
import { REASONS, Shot } from "./shot.js";

/** @typedef {{shot: Shot, row: HTMLElement}} Entry */

const PAGE_SIZE = 100;

const list = byId("verdicts", HTMLElement);
const form = byId("verdict-filter", HTMLFormElement);
const olderButton = byId("older", HTMLButtonElement);
const count = byId("verdict-count", HTMLElement);
const emptyNote = byId("no-verdicts", HTMLElement);
form.querySelector("select")?.append(...REASONS.map((reason) => new Option(reason)));

export class VerdictList {
  /** @type {Entry[]} */
  #entries = [];
  /** @type {number | undefined} */
  #selected;
  /** Counts the searches, so that a reply to an earlier one is dropped. */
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
    olderButton.onclick = () => this.#load(this.#older, this.#entries);
  }

  close() {
    this.#clear();
    setText(count, "");
    form.oninput = olderButton.onclick = null;
  }

  #clear() {
    this.#epoch++;
    this.#entries = [];
    this.#total = -1;
    list.replaceChildren();
    setText(emptyNote, "");
    olderButton.hidden = true;
  }

  /**
   * Fetches the newest verdicts, if there are more. The rows stay put while they are being used.
   * @param {boolean} isPaused
   */
  async refresh(isPaused) {
    const epoch = this.#epoch;
    const page = await this.#ask({ before: Number.MAX_SAFE_INTEGER, limit: 1 });
    if (!page || epoch !== this.#epoch) {
      return;
    }
    setText(count, page.total.toLocaleString("en"));
    if (page.total < this.#total) {
      this.#clear(); // another match has taken the name
    }
    const inUse = isPaused || list.matches(":hover") || list.querySelector(":focus-visible");
    if (page.total !== this.#total && !(inUse && this.#entries.length > 0)) {
      this.#total = page.total;
      await this.#load(page.total + 1, []);
    }
  }

  /**
   * A failure is left for the list of worlds to report.
   * @param {object} fields
   */
  #ask(fields) {
    return ask("verdicts", { world: this.world, ...fields }).catch(() => undefined);
  }

  /**
   * Lists a page of shots. The daemon may take several replies to find as many that match.
   * @param {number | undefined} before
   * @param {Entry[]} newer stay above them
   */
  async #load(before, newer) {
    const epoch = ++this.#epoch;
    const filter = Object.fromEntries([...new FormData(form)].filter(([, value]) => value !== ""));
    const known = new Map(this.#entries.map((entry) => [entry.shot.number, entry]));
    const entries = [...newer];
    for (let limit = PAGE_SIZE; limit > 0 && before !== undefined;) {
      const page = await this.#ask({ ...filter, before, limit });
      if (epoch !== this.#epoch) {
        return;
      }
      if (!page) {
        this.#total = -1; // so that the next refresh tries again
        return;
      }
      for (const verdict of page.verdicts.reverse()) {
        const entry = known.get(verdict.number);
        entries.push(entry?.shot.tick === verdict.tick ? entry : this.#entry(new Shot(verdict)));
      }
      limit -= page.verdicts.length;
      this.#older = before = page.next;
      this.#show([...entries], Object.keys(filter).length > 0);
    }
  }

  /** @type {(entries: Entry[], isFiltered: boolean) => void} */
  #show(entries, isFiltered) {
    this.#entries = entries;
    setChildren(
      list,
      entries.map(({ row }) => row),
    );
    this.select(this.#selected);
    const isComplete = this.#older === undefined;
    olderButton.hidden = isComplete || entries.length === 0;
    const none = isFiltered ? "No shot matches." : "No shots yet. They appear as they are judged.";
    setText(emptyNote, entries.length > 0 ? "" : isComplete ? none : "Searching…");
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
