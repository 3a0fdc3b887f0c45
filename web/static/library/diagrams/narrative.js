// The narrative game's diagram: each side's tokens, the map, and who stands in each area with what chits.

import { fill, h } from "../../js/dom.js";
import { mark, SIDES } from "../../js/sides.js";

export class Diagram {
  element = h("div", { class: "battlefield" });
  #ground;

  /** Units that differ from how they were `before` are picked out. */
  draw(state, { before, map }) {
    const units = Object.entries(state.units);
    const area = (id, name) => {
      const here = units.filter(([, unit]) => unit.area === id);
      const lines = here.map(([key, unit]) => line(unit, state, unit !== before.units[key]));
      return h("section", {}, h("h3", {}, name), h("ul", {}, lines));
    };
    const waiting = units.some(([, unit]) => unit.area === null) && area(null, "Not yet deployed");
    const isHeld = ({ id }) => units.some(([, unit]) => unit.area === id);
    const places = state.areas.filter((place) => !place.edge || isHeld(place));
    this.#ground ??= map && h("img", { src: map, alt: "The battlefield", onload: () => this.#holdHeight() });
    fill(
      this.element,
      h("div", { class: "purses" }, SIDES.map((side) => purse(state, side))),
      map && h("div", { class: "ground" }, this.#ground, places.map((place) => pin(place, state))),
      h("div", { class: "places" }, (map ? places.filter(isHeld) : places).map(({ id }) => area(id, id)), waiting),
    );
    this.#holdHeight();
  }

  /** It only ever grows, so that the scrubber stays under the finger. */
  #holdHeight() {
    this.element.style.minHeight = `${this.element.offsetHeight}px`;
  }
}

function pin({ id, at: [x, y] }, { units }) {
  const marks = Object.values(units).filter(({ area, dead }) => area === id && !dead).map(({ side }) => mark(side));
  return h("div", { style: { "--x": `${x}%`, "--y": `${y}%` }, "aria-hidden": true }, h("b", {}, id), h("span", {}, marks));
}

function purse({ sides, tokens }, side) {
  const count = `${tokens[side]} ${tokens[side] === 1 ? "token" : "tokens"}`;
  return h("p", {}, mark(side), h("bdi", {}, sides[side].name), h("span", { class: "token" }), h("b", {}, count));
}

function line(unit, state, changed) {
  const chit = (tone, text) => [" ", h("span", { class: `chit ${tone}` }, text)];
  const chits = unit.dead
    ? chit("", "Dead")
    : [
        unit.maimed && chit("bad", "Maimed"),
        unit.injury > 0 && chit("bad", `Injury ${unit.injury}`),
        unit.defense > 0 && chit("good", `Defense ${unit.defense}`),
        unit.plus_one.length > 0 && chit("good", `+${unit.plus_one.length}`),
        unit.slowed && chit("warn", "Slowed"),
        Object.entries(unit.counters).map(([name, count]) => chit("", count > 1 ? `${name} ${count}` : name)),
      ];
  const foes = unit.engaged.map((id) => state.units[id].name).join(", ");
  const classes = [changed && "changed", unit.dead && "dead"].filter(Boolean).join(" ");
  return h("li", { class: classes }, mark(unit.side), " ", h("bdi", {}, unit.name), chits, foes && h("small", {}, `fights ${foes}`));
}
