// Keeps a page in step with the table: by a stream if it can get one, and by polling while it cannot.

import { get, Trouble } from "./api.js";
import { byId } from "./dom.js";
import { showSeats } from "./seats.js";

const SILENCE_MS = 7000; // two missed heartbeats
const POLL_MS = 700;
const POLLS_BETWEEN_TRIES = 12;

/**
 * Calls `onUpdate` with the match in the page's `data-match` as it stands, and again at each change. When that match
 * is closed or moved, the page is loaded afresh. Gives a function that catches up at once.
 */
export function follow(onUpdate) {
  const matchId = document.querySelector("[data-match]").dataset.match;
  let latest, stream, timer;
  let spell = 0; // counts each fresh start, so that a poll from an earlier one does not carry on

  function take(update) {
    setInTouch(true);
    if (!update || (update.run === latest?.run && update.serial <= latest.serial)) return;
    latest = update;
    if ((update.match?.id ?? "") === matchId && showSeats(update.seats)) return onUpdate(update);
    stop();
    location.reload();
  }

  async function catchUp() {
    try {
      take(await get(`/api/table?match=${matchId}&seen=${latest?.run}-${latest?.serial}`, { patience: 3000 }));
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      setInTouch(false);
    }
  }

  function stop() {
    spell += 1;
    stream?.close();
    clearTimeout(timer);
  }

  function listen() {
    stop();
    if (document.hidden) return; // a browser has only six connections to share among its tabs
    const heard = (update) => {
      clearTimeout(timer);
      timer = setTimeout(poll, SILENCE_MS);
      if (update) take(update);
    };
    stream = new EventSource(`/api/table/events?match=${matchId}`);
    stream.onmessage = (event) => heard(JSON.parse(event.data));
    stream.onerror = () => poll();
    stream.addEventListener("beat", () => heard());
    stream.addEventListener("again", listen);
    heard();
  }

  async function poll(left = POLLS_BETWEEN_TRIES) {
    stop();
    const mine = spell;
    const wasOffline = "offline" in document.body.dataset;
    await catchUp();
    if (mine !== spell) return;
    const back = wasOffline && !("offline" in document.body.dataset);
    timer = setTimeout(left && !back ? () => poll(left - 1) : listen, POLL_MS);
  }

  // After a sleep, what is on the page is not to be trusted until the table has spoken.
  function wake() {
    if (document.hidden) return stop();
    const doubt = setTimeout(() => setInTouch(false), 1000);
    catchUp().finally(() => clearTimeout(doubt));
    listen();
  }

  document.addEventListener("visibilitychange", wake);
  addEventListener("online", wake);
  addEventListener("offline", () => poll());
  addEventListener("pageshow", (event) => event.persisted && wake());
  addEventListener("pagehide", stop);
  listen();
  return catchUp;
}

function setInTouch(inTouch) {
  byId("offline").hidden = inTouch;
  document.body.toggleAttribute("data-offline", !inTouch);
}
