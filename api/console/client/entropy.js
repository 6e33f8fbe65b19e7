/** This browser's part in its dice, and its own record of what it sent. */

import { keep, recall } from "./storage.js";

/** @typedef {{ commit: string, hash: string, entropy: string, commitment: string }} Sent */

const MOST_KEPT = 1000;

/** Unlike the rest of WebCrypto, `getRandomValues` is there on plain HTTP too. */
export const freshEntropy = () => hex(crypto.getRandomValues(new Uint8Array(16)));

/** @param {Uint8Array} bytes */
export const hex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

/**
 * Only the roller can confirm that the log holds the entropy and commitment that they sent.
 * @param {string} campaign
 * @param {Api["CommandReply"]} reply
 * @param {{ entropy: string, commitment: string } | undefined} dice
 */
export function rememberSent(campaign, { position, hash, rolls }, dice) {
  if (!dice || !rolls.length) return;
  const { entropy, commitment } = dice;
  const sent = { commit: `${campaign}/${position}`, hash, entropy, commitment };
  keep("sent", [sent, ...recall("sent")].slice(0, MOST_KEPT));
}

/**
 * @param {string} campaign
 * @param {number} position
 */
export function sentWith(campaign, position) {
  /** @type {Sent[]} */
  const kept = recall("sent");
  return kept.find((sent) => sent.commit === `${campaign}/${position}`);
}
