// Starting a battle: a ready one, or any mix of saved lists and the guided set-up.

import { byId, fill, h } from "../js/dom.js";
import { keepForm } from "../js/drafts.js";
import { attempt } from "../js/overlays.js";
import { recall, remember } from "../js/remember.js";
import { COLOURS, mark, paintSides, SIDES } from "../js/sides.js";
import { takeTable } from "../js/start.js";
import { readSwitches } from "../js/switches.js";
import { field, formSheet, textBox } from "./parts.js";

const KEPT_AS = "narrative set-up 1";
const form = byId("setup");
const controls = form.elements;
const named = [...controls].filter(({ name }) => name);
const chosen = (select) => select.selectedOptions[0].dataset;
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

function restore() {
  const kept = recall(KEPT_AS, { colourA: "red", colourB: "blue" });
  for (const control of named) {
    if (control.type === "checkbox") control.checked = Boolean(kept[control.name]);
    else control.value = kept[control.name] ?? "";
    if (control.selectedIndex < 0) control.selectedIndex = 0; // its list has been deleted
  }
}

function draw() {
  paintSides({ A: controls.colourA.value, B: controls.colourB.value });
  for (const side of SIDES) {
    controls[`name${side}`].placeholder = chosen(controls[`army${side}`]).name ?? capitalised(controls[`colour${side}`].value);
  }
  const [a, b] = SIDES.map((side) => chosen(controls[`army${side}`]).units);
  byId("uneven").hidden = !a || !b || a === b;
  byId("guided").hidden = !(a && b && controls.battlefield.value);
}

function order() {
  const side = (letter) => ({
    army: controls[`army${letter}`].value || null,
    name: controls[`name${letter}`].value.trim() || null,
    colour: controls[`colour${letter}`].value,
  });
  return {
    A: side("A"),
    B: side("B"),
    battlefield: controls.battlefield.value || null,
    guided: controls.guided.checked,
    free: controls.free.checked,
    switches: readSwitches(),
  };
}

function askWhoIsPlaying({ ready, ...armies }) {
  const names = SIDES.map((side) => textBox({ name: `player${side}`, maxlength: 40, value: controls[`name${side}`].value, placeholder: "Your name" }));
  const fields = SIDES.map((side, index) => field(h("span", {}, mark(side), " ", armies[`army${side}`]), names[index]));
  formSheet("Who is playing?", [fields, h("small", {}, "A side with no name goes by its army's.")], "Begin", () => {
    SIDES.forEach((side, index) => (controls[`name${side}`].value = names[index].value));
    const { A, B, free, switches } = order();
    return once({ ready, free, switches, A: { ...A, army: null }, B: { ...B, army: null } });
  });
}

/** A second tap while the first is on its way would start a second battle. */
async function once(body) {
  const enable = (enabled) => document.querySelectorAll("main button, dialog .primary").forEach((each) => (each.disabled = !enabled));
  enable(false);
  addEventListener("pageshow", () => enable(true));
  let started = null;
  await attempt(async () => (started = await takeTable("/api/narrative/battles", body)));
  if (!started) return enable(true);
  remember(KEPT_AS, Object.fromEntries(named.map((each) => [each.name, each.type === "checkbox" ? each.checked : each.value])));
  dropDraft();
  location.assign(`/matches/${started.id}`);
  return true;
}

for (const [side, otherSide] of [SIDES, [...SIDES].reverse()]) {
  const [own, other] = [controls[`colour${side}`], controls[`colour${otherSide}`]];
  fill(own, Object.keys(COLOURS).map((name) => h("option", { value: name }, capitalised(name))));
  own.addEventListener("change", () => {
    if (other.value === own.value) other.value = Object.keys(COLOURS).find((name) => name !== own.value);
  });
}
for (const ready of document.querySelectorAll("[data-ready]")) {
  ready.addEventListener("click", () => askWhoIsPlaying(ready.dataset));
}
controls.battlefield.addEventListener("change", () => (controls.map.checked = "large" in chosen(controls.battlefield)));
form.addEventListener("change", draw);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  once(order());
});

restore();
const dropDraft = keepForm("narrative set-up", form);
byId("house-rules").open = Boolean(byId("house-rules").querySelector(":checked"));
draw();
