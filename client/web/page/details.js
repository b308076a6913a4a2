// The panel that describes what is selected.

import { byId, element, pointText, rounded } from "./dom.js";
import { kindOf } from "./paint.js";

const panel = byId("details", HTMLElement);

/** @param {Record<string, string | false | undefined>} rows those without text are left out */
function table(rows) {
  const cells = Object.entries(rows).flatMap(([key, text]) =>
    text ? [element("dt", "", key), element("dd", "", text)] : [],
  );
  return element("dl", "", ...cells);
}

export function showNothing() {
  const advice =
    "Click a collider for its details, or a verdict to see that shot as its shooter did.";
  panel.replaceChildren(element("p", "faint", advice));
}

/**
 * @param {import("./scene.js").Body} body
 * @param {import("collided").Hit} [clicked] the part under the click
 */
export function showBody({ name, collider, outline }, clicked) {
  const { type, tags, senses, fit, one_way: oneWay, data } = collider;
  const json = (/** @type {unknown} */ value) => JSON.stringify(value, null, 1);
  panel.replaceChildren(
    element("h2", "", name),
    table({
      kind: kindOf(collider),
      shape: outline.count > 1 ? `${type} of ${outline.count.toLocaleString("en")} pieces` : type,
      pose: " ",
      size: `${rounded(outline.bounds[2] - outline.bounds[0])} × ${rounded(outline.bounds[3] - outline.bounds[1])}`,
      tags: tags?.join(", "),
      senses: senses?.join(", "),
      "collides as": fit,
      "one-way": json(oneWay),
      data: json(data),
      "part clicked": clicked?.part,
      "its data": json(clicked?.data) !== json(data) && json(clicked?.data),
    }),
  );
  panel.querySelectorAll("dd")[2].id = "pose";
}

/** @param {import("./scene.js").Body | null | undefined} body */
export function showPose(body) {
  const text = body
    ? `${pointText(body.pose.slice(0, 2))}, angle ${rounded(body.pose[2])}`
    : "not there at this tick";
  const cell = panel.querySelector("#pose");
  if (cell && cell.textContent !== text) {
    cell.textContent = text;
  }
}

/** @param {import("./shot.js").Shot} shot */
export function showShot(shot) {
  const { at, until } = shot.request;
  const rewound = at !== undefined && shot.tick !== null && shot.number !== undefined;
  const unknownTags = shot.reply.unknown_tags?.join(", ");
  panel.replaceChildren(
    element("h2", "", element("b", shot.tone, shot.reason), ` ${shot.title}`),
    element("p", "", shot.explanation),
    table({
      shot: shot.number === undefined ? "a trial, which is not recorded" : `number ${shot.number}`,
      "seen at":
        at !== undefined &&
        `tick ${rounded(at)}${until === undefined ? "" : ` to ${rounded(until)}`}`,
      "judged at": rewound && `tick ${shot.tick}, ${rounded(Number(shot.tick) - at)} later`,
      from: pointText(shot.from),
      contact: shot.hits[0] && pointText(shot.hits[0].point),
      warning: unknownTags && `no collider has the tag ${unknownTags}`,
    }),
    element(
      "details",
      "",
      element("summary", "", "Request and reply"),
      ...[shot.request, shot.reply].map((json) => element("pre", "", JSON.stringify(json))),
    ),
  );
}
