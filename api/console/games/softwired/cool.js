/** COOL over time, from a character's history. */

import { h, svg } from "../../page/dom.js";

/** @import { Client } from "../../client/client.js" */

const RECENT_COMMITS = 100;

/**
 * Each value that their COOL has lately had, in play that still stands.
 * @param {Client} reader
 * @param {Api["SoftwiredSheet"]} punk
 */
export async function readCool(reader, { id, cool }) {
  /** @type {Api["Commit"][]} */
  const commits = await reader.latest(`softwired/characters/${id}/history`, RECENT_COMMITS);
  const events = commits.toReversed().flatMap(({ undone, events }) => (undone ? [] : events));
  const values = [...events.flatMap((event) => coolIn(event, id)), cool.current];
  return values.filter((value, index) => value !== values[index - 1]);
}

/**
 * @param {Api["Event"]} event
 * @param {string} character
 */
function coolIn({ type, data }, character) {
  if (!("character" in data) || data.character !== character) return [];
  if (type === "softwired.cool_changed") return [data.before, data.after];
  if (type === "softwired.advanced") return [data.cool];
  const restated =
    type === "softwired.character_created" || type === "softwired.character_overridden";
  return restated ? [data.sheet.cool] : [];
}

/**
 * @param {number[]} values
 * @param {number} max
 */
export function coolChart(values, max) {
  const top = Math.max(max, ...values);
  const steps = values.map((value, index) => `${index},${top - value} ${index + 1},${top - value}`);
  const line = steps.join(" ");
  return h(
    "figure.cool",
    svg(
      "svg",
      { viewBox: `0 0 ${values.length} ${top}`, preserveAspectRatio: "none", role: "img" },
      { "aria-label": `COOL over time: ${values.join(", ")}` },
      svg("polygon", { points: `0,${top} ${line} ${values.length},${top}` }),
      svg("polyline", { points: line }),
    ),
    h("figcaption", `over time: ${values.length > 8 ? "… " : ""}${values.slice(-8).join(" → ")}`),
  );
}
