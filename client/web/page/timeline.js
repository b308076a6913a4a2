// The controls under the view.

import { byId, rounded, setText } from "./dom.js";

/** @typedef {import("./playback.js").Playback} Playback */

const button = (/** @type {string} */ id) => byId(id, HTMLButtonElement);
const [back, play, forward, live] = ["back", "play", "forward", "live"].map(button);
const scrub = byId("scrub", HTMLInputElement);
const speed = byId("speed", HTMLSelectElement);

/** @param {import("./inspector.js").Inspector} inspector */
export function connectTimeline(inspector) {
  const { playback } = inspector;
  back.onclick = () => playback.step(-1);
  forward.onclick = () => playback.step(1);
  play.onclick = () => playback.toggle();
  live.onclick = () => inspector.goLive();
  scrub.oninput = () => playback.seek(scrub.valueAsNumber);
  speed.onchange = () => (playback.speed = Number(speed.value));
  playback.speed = Number(speed.value);
}

/** @param {Playback | undefined} playback */
export function showTimeline(playback) {
  const hasTicked = playback !== undefined && playback.world.tick !== null;
  const { first = 0, last = 0, tick = 0, mode = "live" } = hasTicked ? playback : {};
  [back, play, forward, live, scrub, speed].forEach((control) => (control.disabled = !hasTicked));
  Object.assign(scrub, { min: first, max: last, value: mode === "live" ? last : tick });
  live.hidden = playback?.world.replay ?? false;
  live.ariaPressed = String(mode === "live");
  setText(play, mode === "paused" ? "Play" : "Pause");
  setText(byId("first-tick", HTMLElement), hasTicked ? String(first) : "");
  setText(byId("last-tick", HTMLElement), hasTicked ? String(last) : "");
  const now = mode === "paused" ? rounded(tick) : Math.floor(tick);
  setText(byId("now", HTMLElement), hasTicked ? `tick ${now}` : "no ticks");
}
