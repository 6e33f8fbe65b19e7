/** Following a campaign's stream, through any number of broken connections. */

import { pause, Refusal } from "./http.js";

/** @import { Client } from "./client.js" */

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 8000;
const LONGEST_SILENCE_MS = 45_000;

/**
 * The console reads views, not events, so all that it needs to hear is that something happened.
 * @param {Client} client
 * @param {AbortSignal} leaving
 * @param {(connected: boolean) => void} onnews
 */
export async function follow(client, leaving, onnews) {
  let wait = FIRST_RETRY_MS;
  while (!leaving.aborted) {
    await inView();
    try {
      for await (const _ of events(client, leaving)) {
        wait = FIRST_RETRY_MS;
        onnews(true);
      }
    } catch (error) {
      if (!isBreak(error)) throw error;
    }
    if (leaving.aborted || document.hidden) continue;
    onnews(false);
    await pause(wait * (0.5 + Math.random() / 2));
    wait = Math.min(2 * wait, LONGEST_RETRY_MS);
  }
}

/** @param {unknown} error */
const isBreak = (error) =>
  error instanceof Refusal || error instanceof TypeError || error instanceof DOMException;

/** A browser has only six connections to a host, so a tab in the background gives its own up. */
async function inView() {
  while (document.hidden) {
    await new Promise((done) => addEventListener("visibilitychange", done, { once: true }));
  }
}

/**
 * Yields on connecting, and whenever events arrive. Heartbeats only show that the line is alive.
 * @param {Client} client
 * @param {AbortSignal} leaving
 */
async function* events(client, leaving) {
  const connection = new AbortController();
  const hangUp = () => connection.abort();
  const { signal } = connection;
  leaving.addEventListener("abort", hangUp, { signal });
  addEventListener("visibilitychange", hangUp, { signal });
  let silence = setTimeout(hangUp, LONGEST_SILENCE_MS);
  try {
    /** @type {Api["Campaign"]} */
    const { position } = await (await client.send("GET", "", { signal })).json();
    const headers = { "last-event-id": String(position) };
    const { body } = await client.send("GET", "stream", { headers, signal });
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    yield;
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      clearTimeout(silence);
      silence = setTimeout(hangUp, LONGEST_SILENCE_MS);
      if (/^[^:\n]/m.test(chunk.value)) yield;
    }
  } finally {
    clearTimeout(silence);
    hangUp();
  }
}
