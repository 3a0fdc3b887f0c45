// @ts-check
// The players' own photos of a match: taken from the menu during play, or added to the battle report afterwards.

import { post, Trouble } from "../js/api.js";
import { h } from "../js/dom.js";
import { ask, toast } from "../js/overlays.js";

/**
 * Opens the phone's camera, or its pictures, and sends what comes of it.
 * @param {string} path
 * @param {{ capture?: string, multiple?: boolean }} options The file input's own.
 * @param {(turn: number) => void} onKept
 */
export function pickPhotos(path, options, onKept) {
  async function onchange() {
    const answers = [];
    for (const file of picker.files) answers.push(await send(path, file));
    picker.remove();
    const last = answers.findLast(Boolean);
    if (last) onKept(last.turn);
  }
  // Safari forgets a file input that is not in the page while its camera is open.
  const picker = h("input", { type: "file", accept: "image/*", hidden: true, ...options, onchange, oncancel: () => picker.remove() });
  document.body.appendChild(picker).click();
}

/**
 * A photo that was taken from the page is in no album of the phone's, so it is held until it is sent or given up.
 * @param {string} path
 * @param {File} file
 * @returns {Promise<{ turn: number } | undefined>}
 */
async function send(path, file) {
  toast("Sending the photo…");
  try {
    return await post(path, file);
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    return (await ask("The photo is not kept yet", error.message, ["Try again", true])) && send(path, file);
  }
}
