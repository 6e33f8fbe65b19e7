/** All that one drawing of the page is made from: one seat's view, at one position. */

/** @import { Client } from "../client/client.js" */
/** @import { Content } from "../page/dom.js" */
/** @import { Command } from "./commands.js" */
/** @import { Visit } from "./visit.js" */

/**
 * @typedef {object} Today What does not follow the scrubber.
 * @property {Api["Campaign"]} campaign
 * @property {Api["Seat"][]} seats
 * @property {Api["Session"][]} sessions
 * @property {Api["Cut"][]} cuts
 * @property {Api["Action"][]} actions
 */
/**
 * @typedef {object} Frame
 * @property {Visit} visit
 * @property {Map<string, Command>} commands
 * @property {Today} today
 * @property {Client} reader Reads every view at this frame's position.
 * @property {boolean} live Whether that is the end of the log, where play goes on.
 * @property {Api["Campaign"]} campaign
 * @property {Api["Choice"][]} pending
 * @property {Api["Clock"][]} clocks
 * @property {Api["Dispute"][]} disputes
 * @property {Api["Commit"][]} commits The latest, newest first.
 */
/**
 * @typedef {object} Screen
 * @property {string} id
 * @property {string} title
 * @property {(frame: Frame) => Promise<Content>} draw
 */

/**
 * @param {Client} client
 * @returns {Promise<Today>}
 */
export async function readToday(client) {
  /** @type {Api["Campaign"]} */
  const campaign = await client.read("");
  const reader = client.with({ at: campaign.position });
  const [seats, sessions, cuts, { actions }] = await Promise.all([
    reader.list("seats"),
    reader.list("sessions"),
    reader.list("cuts"),
    reader.read("actions"),
  ]);
  return { campaign, seats, sessions, cuts, actions };
}

/**
 * @param {Visit} visit
 * @param {Map<string, Command>} commands
 * @param {Today} today
 * @returns {Promise<Frame>}
 */
export async function readFrame(visit, commands, today) {
  const live = visit.at === null;
  const reader = visit.client.with({ at: visit.at ?? today.campaign.position });
  const [campaign, pending, clocks, disputes, commits] = await Promise.all([
    live ? today.campaign : reader.read(""),
    reader.list("pending"),
    reader.list("clocks"),
    reader.list("disputes"),
    reader.latest("commits", visit.feedLength),
  ]);
  return { visit, commands, today, reader, live, campaign, pending, clocks, disputes, commits };
}

/**
 * @param {Frame} frame
 * @param {string} id
 */
export const seatName = ({ today }, id) => today.seats.find((seat) => seat.id === id)?.name ?? id;

/**
 * Sheets or choices, in the order to show them: this seat's own come first.
 * @template {{ seat: string }} T
 * @param {Frame} frame
 * @param {T[]} items
 */
export function mineFirst({ campaign }, items) {
  const rank = (/** @type {T} */ { seat }) => Number(seat !== campaign.seat);
  return items.toSorted((a, b) => rank(a) - rank(b));
}

/** @param {Frame} frame */
export const isGm = ({ today }) => today.campaign.role === "gm";
