// Teeny's board as SVG. It draws what it is told, and knows no rule.

import { fill, h, svg } from "../js/dom.js";
import { described, piece, tag } from "./minis.js";

const FILES = [..."abcdef"];
const RANKS = [..."654321"];
export const SQUARES = RANKS.flatMap((rank) => FILES.map((file) => file + rank));

const SIZE = 60;
const RIM = 14;
const SPAN = 6 * SIZE + 2 * RIM;
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** Cover and a flag keep to a square's edge, so that they show beside a mini. */
const TERRAIN = {
  blocked: ["blocked", "M-25 20l-2-19 10-17 17-9 17 7 10 18-3 22-24 4zM-17-16l12 15 22-17M-5-1l5 27"],
  cover: ["cover", "M-25-25h50v50h-50z"],
  objectives: ["objective", "M-26 8v-35l22 7-22 8M0-17l5 11 12 2-9 8 2 12-10-6-10 6 2-12-9-8 12-2z"],
};

export class Board {
  #onTap;
  #squares = svg("g");
  #minis = svg("g", { "aria-hidden": true });
  #over = svg("g", { "aria-hidden": true });
  #drawn = new Map();
  #focused = SQUARES[0];
  #turned = false;
  /** A layer for whatever is shown over the board for a moment. Put it beside `element`, if it is wanted. */
  flashes = h("div", { class: "flashes", "aria-hidden": true });

  /** With `onTap(square)`, each square is a button. Put `element` in the page. */
  constructor(onTap) {
    this.#onTap = onTap;
    this.element = svg(
      "svg",
      { class: "board", viewBox: `0 0 ${SPAN} ${SPAN}`, role: onTap ? "group" : "img", onkeydown: (e) => this.#key(e) },
      svg("rect", { class: "rim", width: SPAN, height: SPAN, rx: 10 }),
      this.#squares,
      this.#minis,
      this.#over,
    );
  }

  /**
   * `state` is as the API gives it. `lit` gives squares a `{ kind, label, text, cost, tag }`, where the kind is
   * `ready`, `selected`, `passed`, `move`, `dash`, `aimed`, `target` or `ghost`. Each arrow is `{ from, to, kind }`:
   * `move`, `strike` or `better`. `turned` shows the board from its far side.
   */
  draw(state, { lit = {}, arrows = [], turned = false } = {}) {
    this.#turned = turned;
    const minis = Object.values(state.minis).filter((mini) => mini.at);
    const words = new Map(minis.map((mini) => [mini.at, described(mini, state)]));
    const listed = [...words].map(([square, text]) => `${square}, ${text}`).join("; ");
    this.element.setAttribute("aria-label", this.#onTap ? "The board" : `The board: ${listed || "empty"}`);
    fill(
      this.#squares,
      SQUARES.map((square) => this.#square(square, words.get(square), lit[square], terrain(state, square))),
      this.#labels(),
    );
    this.#stand(minis);
    fill(
      this.#over,
      arrows.map((arrow) => this.#arrow(arrow)),
      Object.entries(lit).map(([square, light]) => this.#price(square, light, words.has(square))),
    );
  }

  /** How far across and down the board a square's centre is, from 0 to 1. */
  place(square) {
    return this.#centre(square).map((place) => place / SPAN);
  }

  /** What a tap would cost: a coin with the number of specials, or a word across the mini that pays. */
  #price(square, { cost, tag: word }, isOccupied) {
    const [x, y] = this.#centre(square);
    const aside = { transform: isOccupied && "translate(-19 7)" };
    const coin = cost > 0 && svg("g", aside, svg("circle", { class: "coin", r: 10 }), svg("text", { class: "cost", y: 4.5 }, cost));
    return (coin || word) && svg("g", { transform: `translate(${x} ${y})`, "data-price": square }, coin, word && tag("pass", word, -23));
  }

  #stand(minis) {
    const gone = new Map(this.#drawn);
    for (const mini of minis) {
      // A mini keeps its element from one drawing to the next, so that it slides to its new square.
      if (!gone.delete(mini.id)) this.#drawn.set(mini.id, this.#minis.appendChild(svg("g", { class: "slides" })));
      const [x, y] = this.#centre(mini.at);
      this.#drawn.get(mini.id).style.transform = `translate(${x}px, ${y}px)`;
      fill(this.#drawn.get(mini.id), piece(mini));
    }
    for (const [id, element] of gone) {
      element.remove();
      this.#drawn.delete(id);
    }
  }

  #square(square, occupant, light, features) {
    const [x, y] = this.#centre(square);
    const shade = (FILES.indexOf(square[0]) + RANKS.indexOf(square[1])) % 2 ? "dark" : "light";
    const button = this.#onTap && {
      role: "button",
      tabindex: square === this.#focused ? 0 : -1,
      "aria-label": [square, ...features.map(({ label }) => label), occupant, light?.label].filter(Boolean).join(", "),
      "data-key": square,
      "data-tap": true,
      onclick: () => this.#onTap((this.#focused = square)),
    };
    return svg(
      "g",
      {
        class: `square ${shade}`,
        "data-square": square,
        "data-lit": light?.kind,
        transform: `translate(${x} ${y})`,
        ...button,
      },
      box("cork", SIZE, 0),
      features.map(({ shape }) => shape),
      light && box("glow", SIZE - 5, 8),
      light && !occupant && svg("circle", { class: "spot", r: light.text ? 10 : 7 }),
      light?.text && !occupant && svg("text", { class: "cost", y: 4.5, "aria-hidden": true }, light.text),
      button && box("focus", SIZE - 4, 8),
    );
  }

  #labels() {
    const label = (text, x, y) => svg("text", { class: "coordinate", x, y, "aria-hidden": true }, text);
    return [
      FILES.map((file) => label(file, this.#centre(`${file}1`)[0], SPAN - 3.5)),
      RANKS.map((rank) => label(rank, RIM / 2, this.#centre(`a${rank}`)[1] + 4)),
    ];
  }

  #arrow({ from, to, kind = "move" }) {
    const [[x, y], [toX, toY]] = [this.#centre(from), this.#centre(to)];
    const tip = Math.hypot(toX - x, toY - y) - 17;
    const degrees = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
    const shape = `M17 -3H${tip - 13}v-6L${tip} 0l-13 9v-6H17z`;
    return svg("path", { class: `arrow ${kind}`, d: shape, transform: `translate(${x} ${y}) rotate(${degrees})` });
  }

  #centre(square) {
    const places = [FILES.indexOf(square[0]), RANKS.indexOf(square[1])];
    return places.map((place) => RIM + SIZE * ((this.#turned ? 5 - place : place) + 0.5));
  }

  #key(event) {
    const square = event.target.dataset.square;
    if (event.key === "Enter" || event.key === " ") {
      event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    } else if (event.key in ARROW_KEYS) {
      const [across, down] = ARROW_KEYS[event.key].map((step) => (this.#turned ? -step : step));
      const name = `${FILES[FILES.indexOf(square[0]) + across]}${RANKS[RANKS.indexOf(square[1]) + down]}`;
      if (SQUARES.includes(name)) this.focus(name);
    } else return;
    event.preventDefault();
  }

  /** Moves the keyboard to a square. The whole board is one stop for the Tab key. */
  focus(square = this.#focused) {
    this.#focused = square;
    for (const each of this.#squares.querySelectorAll(".square"))
      each.tabIndex = each.dataset.square === square ? 0 : -1;
    this.#squares.querySelector(`[data-square="${square}"]`).focus({ preventScroll: true });
  }
}

/** What a scenario has put on a square, as `{ label, shape }`. Zones matter only until the first turn. */
function terrain({ scenario, turn, sides }, square) {
  const zone = (side) => ({
    label: `${sides[side]?.name ?? side}'s zone`,
    shape: svg("g", { "data-side": side }, box("zone", SIZE - 8, side === "A" ? 26 : 4)),
  });
  const feature = ([kind, [label, d]]) => scenario?.[kind]?.includes(square) && { label, shape: svg("path", { class: kind, d }) };
  const zones = turn ? [] : ["A", "B"].filter((side) => scenario?.zones?.[side]?.includes(square));
  return [...zones.map(zone), ...Object.entries(TERRAIN).map(feature).filter(Boolean)];
}

const box = (name, size, rx) => svg("rect", { class: name, x: -size / 2, y: -size / 2, width: size, height: size, rx });
