// @ts-check
// Choosing which camera the table uses, and whether its picture is mirrored.

import { get, post } from "../js/api.js";
import { fill, h } from "../js/dom.js";
import { attempt } from "../js/overlays.js";

/** @typedef {{ camera: string | null, mirrored: boolean }} Status What this file needs of `/camera/status`. */

const card = /** @type {HTMLElement} */ (document.getElementById("sources"));
const list = /** @type {HTMLElement} */ (document.getElementById("cameras"));
const mirror = /** @type {HTMLInputElement} */ (document.getElementById("mirrored"));

/**
 * Wires the card, which sends each new status to `onStatus`.
 * @param {(status: Status) => void} onStatus
 * @returns {(status: Status) => void} Shows a status, which the other phone may have changed.
 */
export function cameraChooser(onStatus) {
  /** @type {string | null} */
  let listedFor = null;
  let sending = false;

  /** @type {(path: string, body: object) => Promise<void>} */
  async function send(path, body) {
    sending = true; // a status that is already on its way must not put the control back
    await attempt(async () => {
      const status = await post(path, body);
      sending = false;
      onStatus(status);
    });
    sending = false;
  }

  /** @param {{ id: string, name: string }} camera */
  function option({ id, name }) {
    const onchange = () => send("/camera/source", { camera: id });
    const radio = h("input", { type: "radio", name: "camera", value: id, checked: id === listedFor, onchange });
    return h("label", { class: "check" }, radio, name);
  }

  const look = () => attempt(async () => fill(list, (await get("/camera/sources", { patience: 20000 })).map(option)));

  document.getElementById("look-again")?.addEventListener("click", look);
  mirror.addEventListener("change", () => send("/camera/mirror", { mirrored: mirror.checked }));

  return ({ camera, mirrored }) => {
    card.hidden = camera === null;
    if (sending || camera === null) return;
    mirror.checked = mirrored;
    const radios = [...list.querySelectorAll("input")];
    for (const radio of radios) radio.checked = radio.value === camera;
    const unlisted = camera !== listedFor && !radios.some((radio) => radio.checked);
    listedFor = camera;
    if (unlisted) look();
  };
}
