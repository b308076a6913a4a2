// The legend of tags, each of which can be hidden.

import { byId, element } from "./dom.js";

const MOST_TAGS = 500;

const list = byId("tags", HTMLElement);
/** @type {Map<string, string> | undefined} */
let listed;

/** @param {import("./view.js").View | undefined} view */
export function showTags(view) {
  if (view?.colours === listed) {
    return;
  }
  listed = view?.colours;
  const rows = [...(listed ?? [])].slice(0, MOST_TAGS).map(([tag, colour]) => {
    const box = Object.assign(element("input", ""), {
      type: "checkbox",
      checked: !view?.hiddenTags.has(tag),
    });
    box.style.accentColor = colour;
    box.onchange = () => view?.hiddenTags[box.checked ? "delete" : "add"](tag);
    return element("label", "row", box, element("span", "", tag));
  });
  list.replaceChildren(
    ...(rows.length > 0 ? rows : [element("p", "faint", "No collider has a tag.")]),
  );
}
