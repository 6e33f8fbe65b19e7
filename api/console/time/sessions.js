/** The evenings so far: read one's recap, play it back, or undo it. */

import { linkTo } from "../client/links.js";
import { openDialog, saveFile } from "../page/dialog.js";
import { h } from "../page/dom.js";
import { button, nothing, row, section, tag } from "../page/widgets.js";
import { plural, when } from "../page/words.js";
import { attempt, commandButton } from "../table/commands.js";
import { isGm } from "../table/frame.js";
import { changeList } from "./changes.js";
import { openUndo } from "./journeys.js";

/** @import { Frame, Screen } from "../table/frame.js" */

/** @type {Screen} */
export const sessionsScreen = {
  id: "sessions",
  title: "Sessions",
  async draw(frame) {
    /** @type {Api["Session"][]} */
    const sessions = await frame.reader.list("sessions");
    const items = sessions.toReversed().map((each) => session(frame, each));
    return section(
      "Sessions",
      [
        frame.campaign.session
          ? commandButton(frame, "end-session", "End the session")
          : commandButton(frame, "start-session", "Start a session"),
        commandButton(frame, "end-scene", "End the scene"),
        commandButton(frame, "pass-time", "Pass time"),
      ],
      items.length ? h("ul.list", items) : nothing("No session has started."),
    );
  },
};

/**
 * @param {Frame} frame
 * @param {Api["Session"]} session
 */
function session(frame, { number, title, started, ended }) {
  const { visit, today } = frame;
  function playBack() {
    const { campaign, seat } = visit.key;
    location.assign(linkTo({ campaign, seat }));
    const last = today.campaign.position;
    visit.playback.play(started, today.sessions[number - 1]?.ended ?? last, last);
  }
  return h(
    "li",
    { "data-key": number },
    row(
      h("strong", `${number}. ${title ?? "Untitled"}`),
      ended ? h("span.muted", `commits ${started} to ${ended}`) : tag("under way", "good"),
    ),
    row(
      button("Recap", () => attempt(() => openRecap(frame, number))),
      button("Play back", playBack),
      frame.live && isGm(frame) && button("Undo", () => openUndo(frame, { session: number })),
    ),
  );
}

/**
 * @param {Frame} frame
 * @param {number} number
 */
async function openRecap({ reader }, number) {
  /** @type {Api["Recap"]} */
  const recap = await reader.read(`sessions/${number}/recap`);
  const save = async () => {
    const reply = await reader.send("GET", `sessions/${number}/recap.md`);
    saveFile(`session-${number}.md`, await reply.blob());
  };
  const changed = recap.outcomes.flatMap(({ changes }) => changes);
  const facts = [when(recap.started_at), recap.present.join(", "), plural(recap.rolls, "roll")];
  openDialog(
    recap.title ?? `Session ${number}`,
    h("p.muted", facts.join(" · ")),
    recap.scenes.map(({ title, beats }, index) => [
      h("h4", title ?? `Scene ${index + 1}`),
      ...beats
        .flatMap(({ moments }) => moments)
        .map(({ summary, secret }) => h("p.line", summary, " ", secret && tag("secret", "secret"))),
    ]),
    recap.truncated && h("p.hint", "The session is longer than one recap tells."),
    h("h4", "What changed"),
    await changeList(changed, reader),
    h(
      "footer",
      button("Save as Markdown", () => attempt(save)),
    ),
  );
}
