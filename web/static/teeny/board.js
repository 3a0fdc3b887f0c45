// Teeny's board as SVG. It draws what it is told, and knows no rule.

import { fill, svg } from "../js/dom.js";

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
   * `state` is as the API gives it. `lit` gives squares a `{ kind, label, text }`, where the kind is `ready`,
   * `selected`, `move`, `dash`, `target` or `ghost`. Each arrow is `{ from, to, kind }`: `move`, `strike` or `better`.
   * `turned` shows the board from its far side.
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
    this.#place(minis);
    fill(
      this.#over,
      arrows.map((arrow) => this.#arrow(arrow)),
    );
  }

  #place(minis) {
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

/** A mini about the origin, 44 across: round for side A and square for B, with its face if it has one. */
function figure(mini, ...marks) {
  const stat = (letter, value, y) => svg("text", { y }, svg("tspan", { class: "letter" }, letter), value || "?");
  const base = mini.side === "A" ? svg("circle", { class: "base", r: 22.5 }) : box("base", 42, 7);
  const face = mini.portrait && svg("image", { href: mini.portrait, x: -17.5, y: -17.5, width: 35, height: 35 });
  const fallen = mini.down && marks.length > 0 && "rotate(-24) scale(0.86)";
  return svg(
    "g",
    { class: "mini", "data-side": mini.side, "data-mini": mini.id },
    svg("g", { transform: fallen }, base, face || [stat("A", mini.attack, -2), stat("S", mini.speed, 14)]),
    marks,
  );
}

/** A mini on its square, with its name and any chit. */
function piece(mini) {
  const tick = svg("g", { class: "acted" }, svg("circle", { cx: 22, cy: 10, r: 7.5 }), svg("path", { d: "M18 10l3 3 5-6" }));
  const top = mini.down ? tag("down", "DOWN", -21) : mini.portrait && tag("numbers", `A${mini.attack} S${mini.speed}`, -21);
  return svg("g", { transform: "translate(0 -3)" }, figure(mini, top, mini.name && tag("name", mini.name, 25), mini.acted && tick));
}

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = "700 11px system-ui, sans-serif";

/** Words on a strip no wider than a square, cut short if need be. */
function tag(kind, words, y) {
  const letters = [...words].slice(0, 16);
  const text = () => letters.join("") + (letters.join("") === words ? "" : "…");
  while (ruler.measureText(text()).width > SIZE - 5) letters.pop();
  const width = ruler.measureText(text()).width + 5;
  const strip = svg("rect", { x: -width / 2, y: y - 6.5, width, height: 13, rx: 4 });
  return svg("g", { class: `tag ${kind}` }, strip, svg("text", { y: y + 4 }, text()));
}

/** A mini by itself, for a list or a button. */
export const portrait = (mini) =>
  svg("svg", { class: "portrait", viewBox: "-25 -25 50 50", "aria-hidden": true }, figure(mini));

export function described(mini, state) {
  const stats = mini.attack ? `Attack ${mini.attack} Speed ${mini.speed}` : "mini";
  const conditions = [mini.down && "down", mini.slain ? "slain" : mini.acted && "has acted"];
  return [`${state.sides[mini.side].name}'s ${stats}`, mini.name, ...conditions].filter(Boolean).join(", ");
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
