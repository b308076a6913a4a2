// The pointer and the keyboard.

import { byId, pointText, setText } from "./dom.js";

/** @typedef {import("./inspector.js").Inspector} Inspector */
/** @typedef {import("./outline.js").Point} Point */

/** A press that moves no more than this many pixels is a click. */
const CLICK_SLOP = 4;
const PAN_PIXELS = 80;
const ZOOM_FACTOR = 1.4;

const canvas = byId("view", HTMLCanvasElement);
const tryButton = byId("try", HTMLButtonElement);
const keysDialog = byId("keys", HTMLDialogElement);

/** @type {(event: MouseEvent) => Point} */
const pixelOf = (event) => [event.offsetX, event.offsetY];

/** @param {boolean} on */
function setAiming(on) {
  tryButton.ariaPressed = String(canvas.classList.toggle("aiming", on));
}

/** @param {Inspector} inspector */
function fit({ playback: { frame }, view }) {
  if (frame) {
    view.fit(frame);
  }
}

/** @type {Record<string, (inspector: Inspector, event: KeyboardEvent) => unknown>} */
const KEYS = {
  " ": ({ playback }) => playback.toggle(),
  arrowleft: ({ playback }, { shiftKey }) => playback.step(shiftKey ? -10 : -1),
  arrowright: ({ playback }, { shiftKey }) => playback.step(shiftKey ? 10 : 1),
  home: ({ playback }) => playback.seek(playback.first),
  end: ({ playback }) => playback.seek(playback.last),
  l: (inspector) => inspector.goLive(),
  j: ({ verdicts }) => verdicts.step(1),
  k: ({ verdicts }) => verdicts.step(-1),
  w: ({ view }) => view.camera.pan(0, PAN_PIXELS),
  a: ({ view }) => view.camera.pan(PAN_PIXELS, 0),
  s: ({ view }) => view.camera.pan(0, -PAN_PIXELS),
  d: ({ view }) => view.camera.pan(-PAN_PIXELS, 0),
  "+": ({ view }) => view.camera.zoom(ZOOM_FACTOR),
  "=": ({ view }) => view.camera.zoom(ZOOM_FACTOR),
  "-": ({ view }) => view.camera.zoom(1 / ZOOM_FACTOR),
  f: fit,
  enter: (inspector) => inspector.click([canvas.clientWidth / 2, canvas.clientHeight / 2]),
  t: () => tryButton.click(),
  "?": () => keysDialog.showModal(),
  escape: (inspector) => {
    setAiming(false);
    inspector.select(undefined);
  },
};

/** @param {KeyboardEvent} event whether it is meant for the control that has the focus */
function isForControl({ target, key }) {
  const matches = (/** @type {string} */ selector) =>
    target instanceof Element && target.matches(selector);
  return (
    matches("input[type=search], input[type=password], select, dialog *") ||
    ([" ", "Enter"].includes(key) && matches("button, a, summary, [type=checkbox]"))
  );
}

/**
 * @param {Inspector} inspector
 * @param {PointerEvent} press
 */
function drag(inspector, press) {
  const start = pixelOf(press);
  const isAiming = press.shiftKey || tryButton.ariaPressed === "true";
  let [last, hasMoved] = [start, false];
  canvas.setPointerCapture(press.pointerId);
  canvas.onpointermove = (event) => {
    const pixel = pixelOf(event);
    hasMoved ||= Math.hypot(pixel[0] - start[0], pixel[1] - start[1]) > CLICK_SLOP;
    if (hasMoved && isAiming) {
      inspector.aim = [start, pixel];
    } else if (hasMoved) {
      inspector.view.camera.pan(pixel[0] - last[0], pixel[1] - last[1]);
      last = pixel;
    }
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
    inspector.aim = undefined;
    if (event.type === "pointerup" && !hasMoved) {
      inspector.click(start);
    } else if (event.type === "pointerup" && isAiming) {
      inspector.tryShot(start, pixelOf(event));
    }
  };
}

/** @param {() => Inspector | undefined} current */
export function connectInput(current) {
  /** @type {<E>(handle: (inspector: Inspector, event: E) => unknown) => (event: E) => void} */
  const withInspector = (handle) => (event) => {
    const inspector = current();
    if (inspector) {
      handle(inspector, event);
    }
  };
  tryButton.onclick = () => setAiming(tryButton.ariaPressed !== "true");
  byId("fit", HTMLButtonElement).onclick = withInspector(fit);
  byId("show-keys", HTMLButtonElement).onclick = () => keysDialog.showModal();
  canvas.onpointerdown = withInspector(
    (inspector, event) => event.button === 0 && drag(inspector, event),
  );
  canvas.onmousemove = withInspector(({ view }, event) =>
    setText(byId("pointer", HTMLElement), pointText(view.camera.toWorld(pixelOf(event)))),
  );
  canvas.onwheel = withInspector(({ view }, event) => {
    event.preventDefault();
    view.camera.zoom(ZOOM_FACTOR ** (-event.deltaY / 120), pixelOf(event));
  });
  // A button that was clicked with the mouse gives the keys back to the view.
  document.onclick = ({ detail, target }) => {
    if (
      detail > 0 &&
      target instanceof Element &&
      target.closest("button:not(dialog *), a, label")
    ) {
      canvas.focus();
    }
  };
  document.onkeydown = withInspector((inspector, event) => {
    const key = event.key.toLowerCase();
    if (
      Object.hasOwn(KEYS, key) &&
      !event.ctrlKey &&
      !event.metaKey &&
      !event.altKey &&
      !isForControl(event)
    ) {
      event.preventDefault();
      KEYS[key](inspector, event);
    }
  });
}
