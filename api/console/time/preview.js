/** What an undo, a redo or a retcon would do. */

import { h } from "../page/dom.js";
import { headline, lines } from "../table/commits.js";
import { changeList } from "./changes.js";

/** @import { Client } from "../client/client.js" */

/**
 * @param {Api["Preview"]} foreseen
 * @param {Client} client
 */
export async function preview({ undoes, restores, retells, changes, warnings, truncated }, client) {
  const listed = (/** @type {Api["Commit"]} */ commit) =>
    h("li", h("p.line", `#${commit.position} ${headline(commit)}`));
  const part = (/** @type {string} */ title, /** @type {Node[]} */ items, kind = "") =>
    items.length > 0 && [h("h4", title), h(`ol.brief.${kind}`, items)];
  return h(
    "div.preview",
    { role: "region", "aria-label": "Preview" },
    [...new Set(warnings)].map((warning) => h("p.banner.mixed", warning)),
    h("h4", "What would change"),
    await changeList(changes, client),
    part("Taken back", undoes.map(listed), "undone"),
    part("Brought back", restores.map(listed)),
    truncated && h("p.hint", "There are more than are listed."),
    part(
      "Played again",
      retells.map((retelling) => h("li", lines(retelling))),
    ),
  );
}
