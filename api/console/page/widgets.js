/** The small parts that every screen is made of. */

import { h, times } from "./dom.js";

/** @import { Attributes, Content } from "./dom.js" */
/** @typedef {"good" | "mixed" | "bad" | "secret" | "plain"} Tone */

/**
 * @param {Content} label
 * @param {() => unknown} onclick
 * @param {Attributes} [attributes]
 */
export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick }, attributes, label);

/**
 * @param {Content} text
 * @param {Tone} [tone]
 */
export const tag = (text, tone = "plain") => h(`span.tag.${tone}`, text);

/** @param {Content[]} content */
export const row = (...content) => h("div.row", ...content);

/** @param {string} text */
export const nothing = (text) => h("p.nothing", text);

/**
 * A part of a screen, with the buttons that add to it.
 * @param {string} title
 * @param {Content} tools
 * @param {Content[]} content
 */
export const section = (title, tools, ...content) =>
  h(
    "section.section",
    { "aria-label": title, "data-key": title },
    h("header", h("h2", title), row(tools)),
    ...content,
  );

/**
 * @param {{ id: string, title: string, kind: string, subtitle?: Content, tags?: Content }} about
 * @param {Content[]} content
 */
export const card = ({ id, title, kind, subtitle, tags }, ...content) =>
  h(
    `article.card.${kind}`,
    { "aria-label": title, "data-key": id },
    h("header", h("div", h("h3", title), subtitle ? h("p.muted", subtitle) : null), row(tags)),
    ...content,
  );

/**
 * Cards side by side, or a line that says why there are none.
 * @param {Node[]} each
 * @param {string} otherwise
 */
export const cards = (each, otherwise) => (each.length ? h("div.cards", each) : nothing(otherwise));

/**
 * A captioned part of a card. It is left out if it is empty.
 * @param {string} caption
 * @param {Node[]} items
 */
export const captioned = (caption, items) =>
  items.length > 0 && h("div.part", h("h4", caption), row(items));

/** @param {[string, Content][]} pairs */
export const figures = (pairs) =>
  h(
    "dl.figures",
    pairs.map(([term, value]) => h("div", h("dt", term), h("dd", value))),
  );

const MOST_BOXES = 30;

/**
 * A track of boxes, or a bar where there would be too many to count.
 * @param {string} label
 * @param {number} value
 * @param {number} max
 * @param {Tone} [tone]
 */
export function track(label, value, max, tone = "plain") {
  const boxes =
    max > MOST_BOXES
      ? h("i.bar", { "--share": value / max })
      : times(max, (index) => h(index < value ? "i.filled" : "i"));
  const range = { "aria-valuemin": 0, "aria-valuemax": max, "aria-valuenow": value };
  return h(
    `div.track.${tone}`,
    { role: "meter", "aria-label": label, "data-key": label, ...range },
    h("span.caption", label),
    h("span.boxes", boxes),
    h("span.count", `${value}/${max}`),
  );
}
