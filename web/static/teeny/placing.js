// Deployment: choose a mini, or its stats, and tap a square.

import { h, segments } from "../js/dom.js";
import { choiceButton, hint, redraw, send } from "../js/match.js";
import { term } from "../js/terms.js";
import { LIMITS } from "./limits.js";
import { described, portrait } from "./minis.js";

export class Placing {
  #mini;
  #choices = [];
  #stats = { attack: 2, speed: 4 };

  /** The stats carry over from the mini before. */
  constructor(before) {
    if (before instanceof Placing) this.#stats = before.#stats;
  }

  offer(state, prompt) {
    const placements = prompt.choices.filter((choice) => choice.kind === "place");
    const unplaced = [...new Set(placements.map((choice) => choice.piece))].map((id) => state.minis[id]);
    const usual = unplaced.find(({ side }) => side !== state.solo?.side) ?? unplaced[0];
    const mini = (this.#mini = unplaced.find(({ id }) => id === this.#mini?.id) ?? usual);
    this.#choices = placements.filter((choice) => choice.piece === mini.id);
    if (!mini) return { lit: {} };

    const rival = unplaced.find(({ side }) => side !== mini.side);
    const name = (side) => state.sides[side].name;
    const handOver = rival && h("button", { "data-key": "first", onclick: () => this.#choose(rival) }, "Swap");
    const opening = prompt.choices.find(({ kind, piece }) => kind === "opening" && state.minis[piece].side === mini.side);
    const first = prompt.watched && !opening && mini.attack > 0 && ` Put ${mini.name} on the board.`;
    if (rival)
      hint(
        h(
          "span",
          { class: "row" },
          h("span", { class: "grow" }, `${name(mini.side)} is `, term("unluckiest"), `, and places first${opening ? `: ${opening.note}` : "."}`, first),
          handOver,
        ),
      );
    else if (mini.side !== state.solo?.side) {
      const how = prompt.watched && mini.attack ? `put ${mini.name} on the board` : `tap a square for ${mini.attack ? mini.name : "a mini with these stats"}`;
      hint(`${name(mini.side)}: ${how}.`);
    }

    if (opening) {
      this.#choices = [opening];
      const controls = choiceButton({ ...opening, note: "" }, { class: "primary" });
      return { lit: { [opening.target]: { kind: "ghost", label: "the opponent goes here" } }, controls };
    }
    const lit = Object.fromEntries(this.#choices.map(({ target, label }) => [target, { kind: "move", label }]));
    const own = unplaced.filter(({ side }) => side === mini.side);
    return { lit, controls: mini.attack ? this.#tray(state, own) : this.#statPickers() };
  }

  tap(square) {
    const choice = this.#choices.find(({ target }) => target === square);
    if (!choice) return;
    send(choice.commands.map((command) => (this.#mini.attack || command.attack ? command : { ...command, ...this.#stats })));
  }

  #choose(mini) {
    this.#mini = mini;
    redraw();
  }

  #tray(state, minis) {
    const button = (mini) => {
      const says = { "aria-label": described(mini, state), "aria-pressed": mini.id === this.#mini.id };
      return h("button", { ...says, "data-key": mini.id, onclick: () => this.#choose(mini) }, portrait(mini));
    };
    return h("div", { class: "tray", role: "group", "aria-label": "The mini to place" }, minis.map(button));
  }

  #statPickers() {
    return h(
      "div",
      { class: "stats" },
      segments("Attack", LIMITS.attacks, this.#stats.attack, (attack) => (this.#stats.attack = attack)),
      segments("Speed", LIMITS.speeds, this.#stats.speed, (speed) => (this.#stats.speed = speed)),
    );
  }
}
