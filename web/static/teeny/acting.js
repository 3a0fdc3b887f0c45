// Play: tap a mini, then a lit square or a target. Everything that is lit is one of the prompt's choices.

import { h } from "../js/dom.js";
import { choiceButton, hint, redraw, send, sendLater } from "../js/match.js";
import { ask, toast } from "../js/overlays.js";
import { term } from "../js/terms.js";

const SPECIALS = { dash: "Dash", focus: "Focus", knockdown: "Knockdown" };
const USUAL = ["move", "attack"];

const isWalk = ({ kind }) => kind === "move" || kind === "dash";
/** A home-made special may be called anything, even "Dash", so it goes by its place in the scenario. */
const specialTerm = (index) => `special ${index + 1}`;
const MAX_NAME_LETTERS = 18;
const brief = (name) => ([...name].length > MAX_NAME_LETTERS ? `${[...name].slice(0, MAX_NAME_LETTERS - 1).join("")}…` : name);
/** A choice may open with the rest of the activation before, whose Dashes are another mini's. */
const dashes = ({ commands, piece }) => commands.filter((command) => command.do === "dash" && command.mini === piece).length;

export class Acting {
  #state;
  #prompt;
  #chosen;
  /** The kind of choice that a special's button has asked for. */
  #special;

  offer(state, prompt) {
    [this.#state, this.#prompt] = [state, prompt];
    const lit = {};
    for (const id of [...prompt.up, state.active?.mini])
      if (this.#choicesOf(state.minis[id]).length) lit[this.#squareOf(id)] = { kind: "ready", label: "may act" };
    const mini = this.#selected;
    if (mini) lit[mini.at] = { kind: "selected", label: "selected" };
    for (const [square, choice] of this.#lit) {
      const label = [choice.label, choice.note].filter(Boolean).join(", ");
      const kind = !isWalk(choice) ? "target" : dashes(choice) ? "dash" : "move";
      lit[square] = { kind, label, text: kind === "dash" && dashes(choice) };
    }
    if (mini) hint(this.#advice(mini));
    return { lit, controls: mini ? this.#controls() : this.#strikerButton() };
  }

  tap(square) {
    const occupant = Object.values(this.#state.minis).find((mini) => mini.at === square);
    const mini = this.#selected;
    const choice = this.#lit.get(square);
    if (choice) return send(choice.commands);
    if (this.#state.waiting === "target") return occupant && insist([], { do: "target", mini: occupant.id });
    if (this.#state.waiting !== "activation") return;
    // Before the picked mini has done anything, a tap on an enemy is an attack, and not a skip to that enemy's go.
    const isFresh = mini && this.#prompt.up.includes(mini.id) && !this.#isUnderWay(mini);
    const outOfReach = mini && occupant?.side !== mini.side && (isFresh || !this.#choicesOf(occupant).length);
    if (occupant && !outOfReach) return this.#choose(occupant);
    if (!mini) return toast("Tap a mini first.");
    const dearer = this.#choicesOf(mini).find(({ kind, target }) => kind === "move" && target === square);
    return dearer ? confirmCost(dearer) : insist(this.#lead(mini), this.#unoffered(mini, square, occupant));
  }

  /** Whether a tap there would pick a mini that has something to do, or take one of the picked mini's choices. */
  claims(square) {
    const occupant = Object.values(this.#state.minis).find((mini) => mini.at === square);
    return this.#lit.has(square) || this.#choicesOf(occupant).some(({ target }) => target);
  }

  /** The mini that was tapped; or else the one whose go it plainly is. */
  get #selected() {
    const { minis, solo } = this.#state;
    if (this.#chosen) return minis[this.#chosen];
    if (this.#prompt.die || this.#prompt.side === solo?.side) return undefined;
    const { up } = this.#prompt;
    return this.#state.waiting === "activation" && up.length === 1 ? minis[up[0]] : undefined;
  }

  #isUnderWay({ id }) {
    return id === (this.#prompt.pending[0]?.mini ?? this.#state.active?.mini);
  }

  /** The choice that a tap on each square would make. */
  get #lit() {
    const kinds = this.#special ? [this.#special] : USUAL;
    const mini = this.#selected;
    const offered = this.#choicesOf(mini).filter((choice) => kinds.includes(this.#kindOf(choice)) && choice.target !== mini.at);
    // Six specials can reach the whole board, so squares that cost one are lit only when no square is free.
    const anyFree = offered.some((choice) => choice.kind === "move" && !dashes(choice));
    const shown = offered.filter((choice) => !(anyFree && choice.kind === "move" && dashes(choice)));
    const hits = this.#prompt.choices.filter(({ kind }) => kind === "target");
    const aimedAt = (choice) => (isWalk(choice) ? choice.target : this.#squareOf(choice.target));
    return new Map([...shown, ...hits].map((choice) => [aimedAt(choice), choice]));
  }

  #advice(mini) {
    const who = h("b", {}, brief(mini.name));
    if (!this.#choicesOf(mini).length) return [who, " is not up. ", this.#prompt.detail];
    const lit = [...this.#lit.values()];
    const [walks, strikes] = [lit.filter(isWalk), lit.filter((choice) => !isWalk(choice))];
    const named = this.#special && term(this.#special, this.#specials[this.#special]);
    if (named && this.#special !== "dash")
      return [who, ", ", named, strikes.length === 1 ? `: tap the target (${strikes[0].note}).` : ": tap a target."];
    const attack = strikes.length > 0 && "an enemy to attack";
    if (walks.length && walks.every(dashes))
      return [who, ": tap a number to ", term("Dash"), " there for that many ", term("specials"), attack && `, or ${attack}`, "."];
    const ways = [walks.length && "a dot to move", attack].filter(Boolean);
    return [who, ways.length ? `: tap ${ways.join(", or ")}.` : " can go nowhere."];
  }

  #controls() {
    const choices = this.#choicesOf(this.#selected);
    const toggle = ([kind, label]) => {
      const onclick = () => ((this.#special = this.#special === kind ? undefined : kind), redraw());
      const offered = choices.some((choice) => this.#kindOf(choice) === kind);
      return offered && h("button", { "aria-pressed": this.#special === kind, "data-key": kind, onclick }, label);
    };
    const plain = choices.filter(({ target }) => !target).map((choice) => choiceButton({ ...choice, note: "" }));
    return h("div", { class: "choices acts" }, Object.entries(this.#specials).map(toggle), plain, this.#strikerButton());
  }

  /** A mini that has struck may still Dash, but if the next one can attack it, tapping it would do that instead. */
  #strikerButton() {
    const striker = this.#state.minis[this.#state.active?.mini];
    const planned = !this.#selected && this.#prompt.choices.some(({ kind }) => kind === "solo");
    const covered = striker && (planned || this.#lit.has(striker.at)) && this.#choicesOf(striker).some(({ target }) => target);
    return (
      covered &&
      h("button", { "data-key": "striker", onclick: () => this.#choose(striker) }, `Dash with ${brief(striker.name)}`)
    );
  }

  /** Each special's label, by its kind. The scenario's own come last. */
  get #specials() {
    const own = (this.#state.scenario?.specials ?? []).map(({ name }, index) => [specialTerm(index), brief(name)]);
    return { ...SPECIALS, ...Object.fromEntries(own) };
  }

  #kindOf({ kind, commands }) {
    if (kind !== "special") return kind;
    return specialTerm(this.#state.scenario.specials.findIndex(({ name }) => name === commands.at(-1).name));
  }

  #choose(mini) {
    [this.#chosen, this.#special] = [mini.id, undefined];
    redraw();
  }

  /** What a tap on an unlit square seems to ask for. */
  #unoffered({ id: mini }, to, enemy) {
    if (!enemy) return { do: this.#special === "dash" ? "dash" : "move", mini, to };
    if (this.#special === "knockdown") return { do: "knockdown", mini, target: enemy.id };
    const own = this.#state.scenario?.specials?.find((_, index) => specialTerm(index) === this.#special);
    if (own) return { do: "special", mini, name: own.name, target: enemy.id };
    return { do: "attack", mini, target: enemy.id, focus: this.#special === "focus" };
  }

  /** The commands that all of a mini's choices open with, such as the end of the activation before. */
  #lead(mini) {
    const commands = this.#choicesOf(mini)[0]?.commands ?? [];
    return commands.slice(
      0,
      commands.findIndex((command) => command.mini === mini.id),
    );
  }

  #choicesOf(mini) {
    return this.#prompt.choices.filter(({ piece }) => mini && piece === mini.id);
  }

  #squareOf(id) {
    return this.#state.minis[id].at;
  }
}

async function confirmCost({ label, note, commands }) {
  const go = sendLater();
  if (await ask(`${label}?`, `That far takes ${note}.`, ["Dash there", true])) go(commands);
}

/** Puts a command to the rules so that they can say what is wrong with it, and lets the players overrule them. */
function insist(lead, command) {
  const overrule = sendLater();
  const allow = { label: "Allow it", onclick: () => overrule([...lead, { do: "correct", allow: command }]) };
  return send([...lead, command], (why) => toast(why, allow));
}
