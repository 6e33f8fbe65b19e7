/** Programs and ICE, and the walls that they batter. */

import { h } from "../../page/dom.js";
import { button, track } from "../../page/widgets.js";
import { words } from "../../page/words.js";

/**
 * @param {Api["NetrunningSheetProgram"]} program
 * @param {(() => void) | null} [run]
 */
export function programChip(program, run) {
  const { name, strength, original_strength, stopped, raised, hidden, loaded } = program;
  const notes = [
    words(program.class).toLowerCase().replace("anti ", "anti-"),
    raised && "raised",
    hidden && "hidden",
    stopped && (loaded === false ? "unloaded" : "stopped"),
  ];
  const damaged = (strength ?? 0) < (original_strength ?? 0);
  const parts = [
    h("span.name", name),
    h("small", notes.filter(Boolean).join(" · ")),
    h(damaged ? "strong.bad" : "strong", { title: "STR" }, strength ?? "?"),
  ];
  const kind = ["program", stopped && "stopped", raised && "raised", hidden && "concealed"];
  const attributes = { class: kind.filter(Boolean).join(" "), "data-key": program.id };
  return run && !stopped ? button(parts, run, attributes) : h("div", attributes, parts);
}

/**
 * @param {{ walls?: number[] | null, max_walls?: number[] | null, integrity?: number | null,
 *   max_integrity?: number | null }} system
 */
export const defences = ({ walls, max_walls, integrity, max_integrity }) =>
  h(
    "div.defences",
    walls?.map((wall, layer) =>
      track(walls.length > 1 ? `Wall ${layer + 1}` : "Wall", wall, max_walls?.[layer] ?? wall),
    ),
    max_integrity ? track("Integrity", integrity ?? 0, max_integrity, "mixed") : null,
  );
