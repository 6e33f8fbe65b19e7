/** Progress clocks. */

import { h, svg, times } from "../page/dom.js";
import { button, nothing, row, section, tag } from "../page/widgets.js";
import { attempt, commandButton, may, perform } from "./commands.js";

/** @import { Frame } from "./frame.js" */

const MOST_WEDGES = 24;

/** @param {Frame} frame */
export function clocks(frame) {
  const start = commandButton(frame, "start-clock", "Start a clock");
  if (!frame.clocks.length && !start) return null;
  const shown = frame.clocks.map((each) => clock(frame, each));
  return section("Clocks", start, shown.length ? h("div.clocks", shown) : nothing("None ticking."));
}

/**
 * @param {Frame} frame
 * @param {Api["Clock"]} clock
 */
function clock(frame, { id, name, segments, filled, secret }) {
  const tick = (/** @type {number} */ by) => () =>
    attempt(() => perform(frame, "tick-clock", { clock: id, by }));
  const fixed = { clock: id };
  return h(
    "article.clock",
    { "aria-label": name, "data-key": id },
    dial(name, filled, segments),
    h(
      "div",
      h("h3", name, " ", secret && tag("secret", "secret")),
      may(frame, "tick-clock") &&
        row(
          button("−", tick(-1), { "aria-label": `Empty a segment of ${name}` }),
          button("+", tick(1), { "aria-label": `Fill a segment of ${name}` }),
          secret && commandButton(frame, "reveal-clock", "Reveal", { fixed }),
          commandButton(frame, "remove-clock", "Put away", { fixed }),
        ),
    ),
  );
}

/**
 * A ring of segments, or one arc where there would be too many to count.
 * @param {string} label
 * @param {number} filled
 * @param {number} segments
 */
export function dial(label, filled, segments) {
  const arc = (/** @type {number} */ from, /** @type {number} */ length, on = true) =>
    svg(on ? "circle.filled" : "circle", {
      r: 40,
      transform: "rotate(-90)",
      pathLength: segments,
      "stroke-dasharray": `${length} ${segments}`,
      "stroke-dashoffset": -from,
    });
  const gap = segments / 80;
  return svg(
    `svg.dial.${filled === segments ? "bad" : "plain"}`,
    { viewBox: "-50 -50 100 100", role: "img", "aria-label": `${label}: ${filled} of ${segments}` },
    segments > MOST_WEDGES
      ? [arc(0, segments, false), arc(0, filled)]
      : times(segments, (index) => arc(index + gap / 2, 1 - gap, index < filled)),
    svg("text", `${filled}/${segments}`),
  );
}
