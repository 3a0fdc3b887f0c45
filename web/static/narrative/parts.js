// Small pieces that the narrative pages share.

import { h } from "../js/dom.js";
import { keepForm } from "../js/drafts.js";
import { sheet } from "../js/overlays.js";
import { traitIcon } from "./icons.js";

export const counted = (number, thing) => `${number} ${thing}${number === 1 ? "" : "s"}`;

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", "data-key": attributes["aria-label"] ?? label, onclick, ...attributes }, label);

/** A wide button with a second line, for a list of things to choose from. */
export const option = (label, note, onclick, attributes = {}) =>
  h("button", { type: "button", class: "option", onclick, ...attributes }, h("b", {}, label), " ", note && h("small", {}, note));

export function field(label, control) {
  control.name ||= label; // a draft knows each field by its name
  return h("label", { class: "field" }, label, control);
}

/** A player's words on a line of their own, since those before them may have no full stop. */
export const aside = (text) => text && h("i", { class: "aside" }, text);

export const textBox = (attributes) => h("input", { maxlength: 100, autocomplete: "off", ...attributes });

export const numberBox = (value, attributes) => h("input", { type: "number", inputmode: "numeric", min: 0, max: 999, value, ...attributes });

export const textArea = (text, attributes) => h("textarea", { maxlength: 2000, rows: 2, ...attributes }, text);

/** A drop-down menu of `[value, label]`. */
export const menu = (options, chosen, attributes) =>
  h("select", attributes, options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));

/** What a trait is and does, in words that came from the rules. */
export const traitWords = ({ name, label, sentence, text, advantage, icon }) => [
  h("span", {}, traitIcon({ icon, advantage }), " ", h("b", {}, name), " ", h("span", { class: `chit ${advantage ? "good" : "bad"}` }, label)),
  " ",
  h("small", {}, sentence, ". ", text && h("i", {}, text)),
];

/** A list of traits. `beside(trait, index)` may give buttons to stand beside each. */
export const traitList = (traits, beside) =>
  traits.length > 0 &&
  h(
    "ul",
    { class: "traits" },
    traits.map((trait, index) => h("li", {}, h("div", { class: "grow" }, traitWords(trait)), beside?.(trait, index))),
  );

/** A sheet with a form in it. It stays open, with what was typed, until `submit()` gives true. */
export function formSheet(title, controls, label, submit) {
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await submit()) dialog.close();
  };
  const dialog = sheet(title, h("form", { class: "stack", onsubmit }, controls, h("button", { class: "primary" }, label)));
  dialog.addEventListener("close", keepForm(`sheet ${title}`, dialog));
  dialog.querySelector("[autofocus]")?.focus();
  return dialog;
}

/** A sheet of things to choose from, each `[label, note, act]`. It closes on the choice. */
export function optionSheet(title, text, options) {
  const choose = (act) => () => (dialog.close(), act());
  const buttons = options.map(([label, note, act]) => option(label, note, choose(act)));
  const dialog = sheet(title, text, h("div", { class: "options" }, buttons));
}
