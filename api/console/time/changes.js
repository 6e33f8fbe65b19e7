/** The values that differ between two moments, with things called by their names. */

import { h } from "../page/dom.js";
import { nothing } from "../page/widgets.js";
import { inBrief, nameOf, words } from "../page/words.js";

/** @import { Client } from "../client/client.js" */

/** An id that nobody chose. One that somebody did is readable, and may be an everyday word. */
const MINTED = /\b[0-9a-f]{8,}\b(?:-\w+)*/g;
const ROLL = /\br(\d+)-([0-9a-f]{8,})\b/g;

/**
 * @param {Api["Change"][]} all
 * @param {Client} client Where to learn the names.
 */
export async function changeList(all, client) {
  // A roll that is played again has a new id with the old stem, and is the same roll to a reader.
  const told = (/** @type {unknown} */ value) => JSON.stringify(value)?.replace(ROLL, "$2");
  const changes = all.filter(({ before, after }) => told(before) !== told(after));
  if (!changes.length) return nothing("Nothing on any sheet.");
  const views = new Set(changes.filter(({ id }) => id !== null).map(({ view }) => view));
  const listed = await Promise.all([...views].map((view) => client.list(view)));
  const names = new Map(namesIn([listed, changes.map(({ before, after }) => [before, after])]));
  const named = (/** @type {string} */ text) =>
    text.replace(ROLL, "roll in #$1").replace(MINTED, (id) => names.get(id) ?? id);
  const step = (/** @type {string} */ key) => (named(key) === key ? words(key) : named(key));
  const item = (/** @type {Api["Change"]} */ { view, id, field, before, after }) => {
    const within = field ? [id ?? [], field.split(".")].flat() : [];
    return h(
      "li",
      h("span.muted", [view.replace(/.*\//, ""), ...within].map(step).join(" › ")),
      h("span", h("del", named(inBrief(before))), " → ", h("ins", named(inBrief(after)))),
    );
  };
  return h("ul.changes", changes.map(item));
}

/**
 * The id and the name of everything in a document, however deep.
 * @param {unknown} value
 * @returns {[string, string][]}
 */
function namesIn(value) {
  if (typeof value !== "object" || value === null) return [];
  const inner = Object.values(value).flatMap(namesIn);
  if (!("id" in value) || nameOf(value) === value.id) return inner;
  return [...inner, [String(value.id), nameOf(value)]];
}
