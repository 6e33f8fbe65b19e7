/** What an undo, a redo or a retcon would do. */

import { h } from "../page/dom.js";
import { nothing } from "../page/widgets.js";
import { inBrief, words } from "../page/words.js";
import { headline, lines } from "../table/commits.js";

/** @param {Api["Preview"]} foreseen */
export function preview({ undoes, restores, retells, changes, warnings, truncated }) {
  const listed = (/** @type {Api["Commit"]} */ commit) =>
    h("li", h("p.line", `#${commit.position} ${headline(commit)}`));
  const part = (/** @type {string} */ title, /** @type {Node[]} */ items, kind = "") =>
    items.length > 0 && [h("h4", title), h(`ol.brief.${kind}`, items)];
  return h(
    "div.preview",
    { role: "region", "aria-label": "Preview" },
    warnings.map((warning) => h("p.banner.mixed", warning)),
    h("h4", "What would change"),
    changeList(changes),
    part("Taken back", undoes.map(listed), "undone"),
    part("Brought back", restores.map(listed)),
    truncated && h("p.hint", "There are more than are listed."),
    part(
      "Played again",
      retells.map((retelling) => h("li", lines(retelling))),
    ),
  );
}

/** @param {Api["Change"][]} changes */
export function changeList(changes) {
  if (!changes.length) return nothing("Nothing on any sheet.");
  const item = (/** @type {Api["Change"]} */ { view, id, field, before, after }) => {
    const where = [view.replace(/.*\//, ""), field && id, ...(field?.split(".") ?? [])];
    return h(
      "li",
      h(
        "span.muted",
        where
          .filter(Boolean)
          .map((each) => words(String(each)))
          .join(" › "),
      ),
      h("span", h("del", inBrief(before)), " → ", h("ins", inBrief(after))),
    );
  };
  return h("ul.changes", changes.map(item));
}
