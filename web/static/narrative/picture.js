// @ts-check
// A battlefield's own picture, with a pin for each area, as it is set out in the editor.

import { post } from "../js/api.js";
import { fill, h } from "../js/dom.js";
import { attempt } from "../js/overlays.js";
import { button, formSheet } from "./parts.js";

/** @typedef {[number, number]} Place Per cent from the left and from the top. */
/** @typedef {{ id: string, at?: Place | null }} Area */
/** @typedef {{ picture?: string, areas: Area[] }} Battlefield The picture is a JPEG in base64. */

const ARROW_STEP_PERCENT = 5;
/** @type {Record<string, Place>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * The editor's buttons to choose a picture, place the areas on it and remove it.
 *
 * @param {Battlefield} battlefield
 * @param {(change: () => void) => boolean} edit Makes a change to the battlefield, and draws it again.
 */
export function pictureControls(battlefield, edit) {
  const onchange = () =>
    attempt(async () => {
      const [file] = [...picker.files];
      picker.value = "";
      if (!file) return;
      const { picture } = await post("/api/narrative/pictures", file);
      edit(() => (battlefield.picture = picture));
      placeAreas(battlefield, edit);
    });
  const picker = h("input", { type: "file", accept: "image/*", hidden: true, id: "picture", onchange });
  const remove = () => edit(() => ((battlefield.picture = undefined), battlefield.areas.forEach((area) => (area.at = undefined))));
  return h(
    "div",
    { class: "choices" },
    button(battlefield.picture ? "Change the picture" : "Use a photo or drawing as its map", () => picker.click()),
    battlefield.picture && [button("Place the areas", () => placeAreas(battlefield, edit)), button("Remove the picture", remove)],
    picker,
  );
}

/**
 * @param {Battlefield} battlefield
 * @param {(change: () => void) => boolean} edit
 */
function placeAreas({ picture, areas }, edit) {
  const jpeg = new Blob([Uint8Array.from(atob(picture ?? ""), (byte) => byte.charCodeAt(0))], { type: "image/jpeg" });
  const image = h("img", { src: URL.createObjectURL(jpeg), alt: "The battlefield" });
  const places = areas.map((area, index) => area.at ?? spread(index, areas.length));
  const [prompt, map] = [h("p", { role: "status" }), h("div", { class: "picture placing" })];
  let placing = 0;

  const put = (/** @type {number[]} */ [x, y]) => (places[placing] = [percent(x), percent(y)]);
  image.addEventListener("click", (/** @type {MouseEvent} */ { offsetX, offsetY }) => {
    put([(100 * offsetX) / image.width, (100 * offsetY) / image.height]);
    placing = (placing + 1) % areas.length;
    draw();
  });
  map.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    put(places[placing].map((value, axis) => value + ARROW_STEP_PERCENT * ARROWS[event.key][axis]));
    draw();
  });

  function draw() {
    const pin = (/** @type {Area} */ { id }, /** @type {number} */ index) => {
      const style = { "--x": `${places[index][0]}%`, "--y": `${places[index][1]}%` };
      const marks = { class: "pin", style, "aria-pressed": index === placing, "data-key": `pin ${index}` };
      return button(h("b", {}, id), () => ((placing = index), draw()), marks);
    };
    fill(prompt, "Tap where ", h("b", {}, areas[placing].id), " is.");
    fill(map, image, areas.map(pin));
  }
  draw();
  const dialog = formSheet("Place the areas", [prompt, map], "Keep", () => edit(() => areas.forEach((area, index) => (area.at = places[index]))));
  dialog.addEventListener("close", () => URL.revokeObjectURL(image.src));
}

/** @param {number} value */
const percent = (value) => Math.min(100, Math.max(0, Math.round(value)));

/** @type {(index: number, count: number) => Place} Where an area waits, in a grid, until it is placed. */
function spread(index, count) {
  const columns = Math.ceil(Math.sqrt(count));
  return [percent((100 * ((index % columns) + 0.5)) / columns), percent((100 * (Math.floor(index / columns) + 0.5)) / Math.ceil(count / columns))];
}
