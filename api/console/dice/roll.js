/** A roll as it landed: its dice, its modifiers and its outcome. */

import { h } from "../page/dom.js";
import { tag } from "../page/widgets.js";
import { signed, words } from "../page/words.js";

/** @import { Content } from "../page/dom.js" */
/** @import { Tone } from "../page/widgets.js" */
/**
 * @typedef {Pick<Api["DiceRolled"], "id" | "label" | "source" | "dice" | "modifiers" | "total">
 *   & { target?: number | null, outcome?: string | null }} Roll
 */

const MOST_DICE = 40;

/**
 * The colour only repeats what the outcome's name says, so an unknown one is simply plain.
 * @param {string} outcome
 * @returns {Tone}
 */
export function toneOf(outcome) {
  if (/miss|fail|fumble/.test(outcome)) return "bad";
  if (/weak|stalled|just_made/.test(outcome)) return "mixed";
  return /success|strong|hit/.test(outcome) ? "good" : "plain";
}

/** @param {string | null | undefined} outcome */
export const outcomeTag = (outcome) => (outcome ? tag(words(outcome), toneOf(outcome)) : null);

/** @param {Api["Die"]} die */
function die({ sides, face, sign }) {
  const title = sign ? `d${sides}` : `d${sides}, dropped`;
  return h(`span.die.d${sides}.${sign ? "" : "dropped"}`, { title }, sign < 0 ? `−${face}` : face);
}

/**
 * @param {Roll} roll
 * @param {(id: string) => void} [onclick]
 * @param {Content} [tags]
 */
export function rollLine(roll, onclick, tags) {
  const { id, label, source, dice, modifiers, total, target, outcome } = roll;
  const parts = [
    h(
      "span.label",
      label,
      source === "manual" && tag("physical dice"),
      source === "reused" && tag("same dice"),
      tags,
    ),
    h(
      "span.sum",
      dice.slice(0, MOST_DICE).map(die),
      dice.length > MOST_DICE && h("span.modifier", `and ${dice.length - MOST_DICE} more`),
      modifiers.map((each) => h("span.modifier", `${signed(each.value)} ${each.label}`)),
    ),
    h(
      "span.result",
      h("strong.total", total),
      typeof target === "number" && h("span.muted", `vs ${target}`),
      outcomeTag(outcome),
    ),
  ];
  if (!onclick) return h("div.roll", parts);
  return h("button.roll", { type: "button", title: "Receipt", onclick: () => onclick(id) }, parts);
}
