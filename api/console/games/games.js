/** The screen of each ruleset. */

import { netrunning } from "./netrunning/screen.js";
import { pbta } from "./pbta/screen.js";
import { shades } from "./shades/screen.js";
import { softwired } from "./softwired/screen.js";

/** @import { Picker } from "../forms/field.js" */
/** @import { Content } from "../page/dom.js" */
/** @import { Frame, Screen } from "../table/frame.js" */

/**
 * @typedef {Screen & { answers?: Record<string, Answers>, pickers?: Record<string, Picker> }} Game
 * @typedef {(frame: Frame, choice: Api["Choice"]) => Content} Answers The buttons for a kind of
 *   choice that is better answered with one of the game's own commands.
 */

/** @type {Game[]} */
export const GAMES = [softwired, shades, netrunning, pbta];

/**
 * The game that a frame's last commit belongs to, if any.
 * @param {Frame} frame
 */
export const gameAt = ({ commits: [last] }) =>
  GAMES.find(({ id }) => last?.events.some(({ type }) => type.startsWith(`${id}.`)))?.id;
