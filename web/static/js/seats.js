// @ts-check
// A match among others: how many more are in play, and who has the camera and the buttons.

import { post, request } from "./api.js";
import { ask, attempt, toast } from "./overlays.js";
import { remember } from "./remember.js";

/** @typedef {{ on_table: string | null, in_play: string[] }} Seats */

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const page = /** @type {HTMLElement} */ (document.querySelector("[data-match]"));
const homeLink = /** @type {HTMLAnchorElement} */ (document.querySelector(".bar nav a"));
const id = page.dataset.match ?? "";

/**
 * Shows where the matches are.
 * @param {Seats} seats
 * @returns {boolean} false if the page has to be loaded afresh for that
 */
export function showSeats({ on_table: onTable, in_play: inPlay }) {
  if (!id) return page.dataset.seats === [onTable ?? "", ...inPlay].join(" ");
  const hasDevices = onTable === id;
  const others = "onlyMatch" in document.body.dataset ? 0 : inPlay.filter((each) => each !== id).length;
  element("seats").hidden = hasDevices || !inPlay.includes(id);
  element("take-devices").hidden = inPlay.includes(onTable ?? "");
  // The bar's first link would only lead back here, and using it moves nothing under a player's finger.
  const count = others + Number(inPlay.includes(id));
  homeLink.textContent = others ? `${count} in play` : "Table";
  homeLink.href = others ? "/matches" : "/";
  const showsAllBoards = location.pathname === "/watch" && (others > 0 || !hasDevices);
  return hasDevices === (element("seats").dataset.onTable === id) && !showsAllBoards;
}

async function putAside() {
  const text = "It leaves both phones. You can resume it from the library.";
  if (await ask("Put this match aside?", text, ["Put it aside", true])) await post(`/api/matches/${id}/put-aside`);
}

const actions = {
  "take-devices": () => request("PUT", `/api/matches/${id}/devices`, undefined),
  "free-devices": () => request("DELETE", `/api/matches/${id}/devices`, undefined),
  "put-aside": putAside,
};
for (const [name, action] of Object.entries(actions)) element(name)?.addEventListener("click", () => attempt(action));

if (id && element("seats").dataset.onTable !== id && document.referrer.includes("/new/")) {
  toast("Another match has the camera and buttons, so this one is on phones.");
}

// Any phone may be looking at a match. Only one that plays in it is offered to put it aside, when it starts another.
document.addEventListener("click", ({ target }) => /** @type {Element} */ (target).closest("[data-tap], [data-square]") && remember("playing", id), true);
