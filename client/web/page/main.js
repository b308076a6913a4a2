// The inspector's page: follows the list of worlds, and keeps one of them open.

import { ask, RequestError, sleep } from "./api.js";
import { byId, setText } from "./dom.js";
import { connectInput } from "./input.js";
import { Inspector } from "./inspector.js";
import { showTags } from "./tag_list.js";
import { showTimeline } from "./timeline.js";
import { WorldList } from "./world_list.js";

const REFRESH_MS = 500;

const worldList = new WorldList();
const notice = byId("notice", HTMLElement);
const signIn = byId("sign-in", HTMLFormElement);
const tokenField = byId("token", HTMLInputElement);
/** @type {import("collided").World[]} */
let worlds = [];
/** @type {Inspector | undefined} */
let inspector;

/** @type {(title: string, text?: string) => void} */
function showNotice(title, text = "") {
  notice.hidden = title === "";
  setText(byId("notice-title", HTMLElement), title);
  setText(byId("notice-text", HTMLElement), text);
}

/** @param {RequestError} error */
function showFailure({ code, message }) {
  if (code === "web-token") {
    const title = sessionStorage.getItem("token") === null ? "Sign in" : "That token is wrong";
    showNotice(
      title,
      "Enter the token in the file that collide web was given as --web-token-file.",
    );
  } else if (code === "unauthorized") {
    showNotice(
      "The daemon refuses the inspector's token",
      "Start collide web with --token-file and a token that may read.",
    );
  } else if (code === "no-inspector") {
    showNotice("collide web has stopped", "This page goes on when it is started again.");
  } else {
    showNotice("The daemon doesn't answer", `${message}\nThis page goes on when it is back.`);
  }
}

/** Opens the world that the address bar names, or else the first that has ticked or has colliders. */
function openLinkedWorld() {
  const link = new URLSearchParams(location.hash.slice(1));
  const name = link.get("world");
  const first =
    worlds.find(({ tick }) => tick !== null) ??
    worlds.find(({ colliders }) => colliders > 0) ??
    worlds[0];
  const world = name === null ? first : worlds.find((each) => each.name === name);
  if (world && inspector) {
    inspector.playback.world = world;
  } else if (world) {
    inspector = new Inspector(world, link);
    document.title = `${world.name} · collided`;
  }
  worldList.select(world?.name);
  if (world && (world.colliders > 0 || world.tick !== null)) {
    showNotice("");
  } else if (name !== null && !world) {
    showNotice(
      `There is no world "${name}"`,
      "It may have ended. If it was recorded, open it with collided --replay.",
    );
  } else if (worlds.some(({ colliders }) => colliders > 0)) {
    showNotice("This world is empty", "Colliders appear here as soon as they are put.");
  } else {
    showNotice(
      "No worlds yet",
      "Start collided with a level file, or create a world and put colliders in it.",
    );
  }
}

async function refresh() {
  let failure;
  try {
    ({ worlds } = await ask("worlds", { detail: true }));
    worldList.update(worlds);
    openLinkedWorld();
    await inspector?.verdicts.refresh(inspector.playback.mode !== "live");
  } catch (error) {
    if (!(error instanceof RequestError)) {
      throw error;
    }
    showFailure((failure = error));
  }
  const wasHidden = signIn.hidden;
  signIn.hidden = failure?.code !== "web-token";
  if (wasHidden && !signIn.hidden) {
    tokenField.focus();
  }
}

/** The first world is not written to the address bar until it has something, so a later one can take its place. */
function writeLink() {
  if (inspector && !location.hash && inspector.playback.world.colliders === 0) {
    closeWorld();
  } else if (inspector && location.hash !== `#${inspector.link}`) {
    history.replaceState(null, "", `#${inspector.link}`);
  }
}

function closeWorld() {
  inspector?.close();
  inspector = undefined;
}

/** @type {(time: number, lastTime: number) => void} */
function animate(time, lastTime) {
  requestAnimationFrame((next) => animate(next, time));
  inspector?.draw(Math.min((time - lastTime) / 1000, 0.2));
  showTimeline(inspector?.playback);
  showTags(inspector?.view);
  setText(byId("hint", HTMLElement), (notice.hidden && inspector?.hint) || "");
}

signIn.onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  sessionStorage.setItem("token", tokenField.value.trim());
  tokenField.select();
  refresh();
};
window.onhashchange = ({ newURL }) => {
  // The event is queued, so writeLink may have put the old world back since.
  history.replaceState(null, "", newURL);
  closeWorld();
  openLinkedWorld();
};
connectInput(() => inspector);
requestAnimationFrame((time) => animate(time, time));
setInterval(writeLink, REFRESH_MS / 2);
for (;;) {
  await refresh();
  await sleep(REFRESH_MS);
}
