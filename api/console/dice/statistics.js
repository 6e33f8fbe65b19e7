/** Each seat's dice against what fair dice would show. */

import { h, times } from "../page/dom.js";
import { card, tag } from "../page/widgets.js";
import { percent } from "../page/words.js";
import { seatName } from "../table/frame.js";

/** @import { Frame } from "../table/frame.js" */

const MOST_BARS = 20;

/**
 * @param {Frame} frame
 * @param {Api["Tally"]} tally
 */
export function tallyCard(frame, tally) {
  const { seat, sides, kind, dice, counts, expected, mean, expected_mean, p_value } = tally;
  const width = Math.ceil(sides / MOST_BARS);
  const bins = times(Math.ceil(sides / width), (index) => {
    const some = counts.slice(index * width, (index + 1) * width);
    const count = some.reduce((total, each) => total + each, 0);
    return { from: index * width + 1, count, fair: expected * some.length };
  });
  const top = Math.max(...bins.flatMap(({ count, fair }) => [count, fair]));
  const told = bins.map(({ from, count }) => `${from}: ${count}`).join(", ");
  return card(
    {
      id: `${seat} ${sides} ${kind}`,
      title: `${seatName(frame, seat)}, d${sides}`,
      kind: "tally",
      tags: tag(kind),
    },
    h(
      "div.bars",
      { role: "img", "aria-label": `How often each face came up. ${told}` },
      bins.map(({ from, count, fair }) =>
        h(
          "div",
          { "--share": count / top, "--fair": fair / top, title: count },
          h("i"),
          h("span", bins.length <= 12 || from % (2 * width) === 1 ? from : ""),
        ),
      ),
    ),
    h(
      "p.hint",
      `${dice} thrown, mean ${mean.toFixed(1)} against ${expected_mean}. `,
      p_value === null
        ? "Too few to judge."
        : `Fair dice look this uneven ${percent(p_value)} of the time.`,
    ),
  );
}
