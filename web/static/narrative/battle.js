// The battle as this phone last heard of it, and the sheet that follows it.

import { fill, h } from "../js/dom.js";
import { send } from "../js/match.js";
import { sheet } from "../js/overlays.js";

/** `match` is replaced at each change. `selected` is the unit whose chits the free tracker's dock shows. */
export const battle = { match: null, state: null, selected: null };

let following = null;

export function take(match) {
  Object.assign(battle, { match, state: match.state });
}

export const unitName = (id) => battle.state.units[id].name;
export const sideName = (side) => battle.state.sides[side].name;
export const otherSide = (side) => (side === "A" ? "B" : "A");
export const units = () => Object.entries(battle.state.units).map(([id, unit]) => ({ id, ...unit }));
export const areaOf = (unit) => battle.state.areas.find(({ id }) => id === unit.area);

/** The prompt's choices of these kinds. */
export const offers = (...kinds) => battle.match.prompt.choices.filter(({ kind }) => kinds.includes(kind));

/** The same choice in the present prompt, if it is still on offer. What leads up to it may have changed. */
export const stillOffered = ({ kind, commands }) =>
  offers(kind).find((each) => JSON.stringify(each.commands.at(-1)) === JSON.stringify(commands.at(-1)));

/** A choice's commands as they are now, with the players' own words put into the last. */
export const worded = (choice, words) => [...(stillOffered(choice)?.commands.slice(0, -1) ?? []), { ...choice.commands.at(-1), ...words }];

/** The unit that rolls, or is likely to roll next, and its target. */
export function duel() {
  const { rolling } = battle.state;
  return rolling ? [rolling.unit, rolling.target] : (battle.match.prompt.suggested ?? []);
}

export const correct = (what) => send([{ do: "correct", ...what }]);

/** Where a unit has set out for: what it has declared, and what the camera has seen. */
export function intentions(id) {
  const seen = (battle.match.prompt.pending ?? []).filter(({ unit }) => unit === id);
  return [...battle.state.units[id].moves, ...seen.map(({ to }) => `move to ${to} (seen)`)];
}

/** Opens a sheet that is drawn again at each change. `contents(close)` gives null if its subject is gone. */
export function followingSheet(title, contents) {
  const body = h("div", { class: "stack" });
  const dialog = sheet(title, body);
  following = { dialog, body, contents };
  refreshSheet();
}

export function refreshSheet() {
  if (!following?.dialog.open) return;
  const { dialog, body, contents } = following;
  const unfolded = body.querySelector("details")?.open;
  const children = contents(() => dialog.close());
  if (!children) return dialog.close();
  const details = children.flat(Infinity).find((child) => child instanceof HTMLDetailsElement);
  if (details && unfolded !== undefined) details.open = unfolded;
  fill(body, children);
}
