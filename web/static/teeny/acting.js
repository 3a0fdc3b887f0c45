// @ts-check
// Play: tap a mini and then a square or an enemy, or an enemy and then a mini. All that is lit is the prompt's choices.

/** @import { Choice, Command, Light, Mini, Prompt, State } from "./types.js" */
import { h } from "../js/dom.js";
import { choiceButton, hint, redraw, send, sendLater } from "../js/match.js";
import { ask, toast, withdrawOffer } from "../js/overlays.js";
import { term } from "../js/terms.js";
import { called, portrait } from "./minis.js";

const SPECIALS = { dash: "Dash", focus: "Focus", knockdown: "Knockdown" };
const USUAL = ["move", "attack"];
const MAX_NAME_LETTERS = 18;

/** @param {Choice} choice */
const isWalk = ({ kind }) => kind === "move" || kind === "dash";
/** @param {number} index A home-made special may be called anything, even "Dash", so it goes by its place in the scenario. */
const specialTerm = (index) => `special ${index + 1}`;
/** @param {string} name */
const brief = (name) => ([...name].length > MAX_NAME_LETTERS ? `${[...name].slice(0, MAX_NAME_LETTERS - 1).join("")}…` : name);
/** @param {Mini} mini */
const named = (mini) => brief(called(mini));
/** @param {Choice} choice It may open with the rest of the activation before, whose Dashes are another mini's. */
const dashes = ({ commands, piece }) => commands.filter((command) => command.do === "dash" && command.mini === piece).length;
/** @param {Choice} choice How many specials it spends. */
const cost = (choice) => dashes(choice) + Number(["focus", "knockdown", "special"].includes(choice.kind));

/** This phone's selection while a mini is to act. It lapses when the choices change. */
export class Acting {
  /** @type {State} */
  #state;
  /** @type {Prompt} */
  #prompt;
  /** @type {string | undefined} The mini that was tapped, to act with. */
  #chosen;
  /** @type {string | undefined} The enemy that was tapped, with nobody yet to attack it. */
  #aimedAt;
  /** @type {string | undefined} The kind of choice that a special's button has asked for. */
  #special;

  /**
   * @param {State} state
   * @param {Prompt} prompt
   */
  constructor(state, prompt) {
    [this.#state, this.#prompt] = [state, prompt];
  }

  /** The mini that was tapped; or else the one whose go it plainly is. */
  get selected() {
    const { minis, solo, waiting } = this.#state;
    const { die, side, up } = this.#prompt;
    if (this.#chosen) return minis[this.#chosen];
    const isPlain = !die && side !== solo?.side && waiting === "activation" && up.length === 1;
    return isPlain && (!minis[up[0]].unsure || up[0] === this.#underWay) ? minis[up[0]] : undefined;
  }

  /**
   * Says what to tap, and gives the squares to light and the buttons to show.
   * @param {State} state
   * @param {Prompt} prompt
   */
  offer(state, prompt) {
    [this.#state, this.#prompt] = [state, prompt];
    const [mini, enemy] = [this.selected, this.#enemy];
    /** @type {Record<string, Light>} */
    const lit = {};
    /** @type {(mini: Mini, light: Light) => void} */
    const light = ({ at }, how) => void (lit[at ?? ""] = how);
    const ready = enemy && !mini ? this.#attackersOf(enemy) : [...this.#up, ...(this.#striker ? [this.#striker] : [])];
    for (const each of ready) if (this.#choicesOf(each).length && !each.unsure) light(each, { kind: "ready", label: "may act" });
    if (enemy) light(enemy, { kind: "aimed", label: "the target" });
    if (mini) light(mini, { kind: "selected", label: "selected" });
    for (const each of this.#passedFor(mini)) light(each, { kind: "passed", label: "would pass", tag: "PASS" });
    for (const [square, choice] of this.#lit) {
      const label = [choice.label, choice.note].filter(Boolean).join(", ");
      lit[square] = { ...lit[square], kind: !isWalk(choice) ? "target" : dashes(choice) ? "dash" : "move", label, cost: cost(choice) };
    }
    const isLeftToCamera = mini && prompt.watched && !this.#chosen && !enemy && !this.#special;
    if (isLeftToCamera) hint(this.#underWay === mini.id ? prompt.detail : `Move ${named(mini)}, or tap the die that you roll.`);
    else if (mini) hint(this.#advice(mini));
    else if (enemy) hint(ready.length ? `Tap the mini that attacks ${named(enemy)}.` : `Nobody who is up can reach ${named(enemy)}.`);
    // The die's faces take the buttons' room, until a mini is tapped.
    return { lit, controls: !isLeftToCamera && h("div", { class: "choices acts" }, this.#controls()) };
  }

  /** @param {string} square */
  tap(square) {
    const [mini, occupant, choice] = [this.selected, this.#on(square), this.#lit.get(square)];
    if (choice) return send(choice.commands);
    if (this.#state.waiting === "target") return occupant && insist(occupant, [], { do: "target", mini: occupant.id });
    if (this.#state.waiting !== "activation") return;
    if (occupant) return this.#isEnemy(occupant) ? this.#tapEnemy(occupant) : this.#tapOwn(occupant);
    if (!mini) return toast("Tap a mini first.");
    const dearer = this.#choicesOf(mini).find(({ kind, target }) => kind === "move" && target === square);
    if (dearer) return confirmCost(dearer);
    return insist(mini, this.#lead(mini), { do: this.#special === "dash" ? "dash" : "move", mini: mini.id, to: square });
  }

  /** @param {string} square Whether a tap there would pick a mini that has something to do, or take one of its choices. */
  claims(square) {
    return this.#lit.has(square) || this.#choicesOf(this.#on(square)).some(({ target }) => target);
  }

  /** @param {Mini} enemy The tap is an attack on it. Only if nobody is left to make one does it give the enemy the go. */
  #tapEnemy(enemy) {
    const mini = this.selected;
    const isHandOver = mini && this.#isSpent(mini) && this.#choicesOf(enemy).length > 0 && !this.#passedFor(enemy).length;
    if (isHandOver || (enemy === this.#striker && !this.#isCovered(enemy))) return this.#choose(enemy);
    this.#aimedAt = enemy.id;
    redraw();
    if (mini) this.#explain(mini, enemy);
  }

  /** @param {Mini} mini It attacks the enemy that was tapped first, unless that has a cost which has not been shown. */
  #tapOwn(mini) {
    const enemy = this.#enemy;
    const attack = enemy && this.#attackOn(enemy, mini);
    if (attack && !cost(attack) && !this.#passedFor(mini).length) return send(attack.commands);
    const isSecondTap = mini.id === this.#chosen && !enemy;
    this.#choose(isSecondTap ? undefined : mini);
    if (enemy && !attack) this.#explain(mini, enemy);
  }

  /**
   * Has the rules say why a strike is not on offer.
   * @param {Mini} striker
   * @param {Mini} enemy
   */
  #explain(striker, enemy) {
    const own = this.#state.scenario?.specials.find((_, index) => specialTerm(index) === this.#special);
    const attack = this.#special === "knockdown" ? { do: "knockdown" } : { do: "attack", focus: this.#special === "focus" };
    const strike = { ...(own ? { do: "special", name: own.name } : attack), mini: striker.id, target: enemy.id };
    return insist(striker, this.#lead(striker), strike);
  }

  /** @param {Mini | undefined} mini */
  #choose(mini) {
    [this.#chosen, this.#aimedAt, this.#special] = [mini?.id, undefined, undefined];
    withdrawOffer();
    redraw();
  }

  /** @param {Mini} mini */
  #advice(mini) {
    if (!this.#choicesOf(mini).length) return mini.acted ? "It has had its go this turn." : "It is not up yet.";
    const lit = [...this.#lit.values()];
    const [walks, strikes] = [lit.filter(isWalk), lit.filter((choice) => !isWalk(choice))];
    const passed = this.#passedFor(mini);
    const guess = mini.unsure && `Probably ${brief(mini.name)}. `;
    if (passed.length) return [guess, h("b", {}, whoPasses(passed)), " if it goes now."];
    if (this.#special && this.#special !== "dash") {
      const special = term(this.#special, this.#specials[this.#special]);
      return [special, strikes.length === 1 ? `: tap the target (${strikes[0].note}).` : ": tap a target, for 1 special."];
    }
    const attack = strikes.length > 0 && "an enemy to attack";
    if (walks.length && walks.every(dashes))
      return [guess, "Tap a coin to ", term("Dash"), " for that many ", term("specials"), attack && `, or ${attack}`, "."];
    const ways = [walks.length > 0 && "a dot to move", attack].filter(Boolean);
    return [guess, ways.length ? `Tap ${ways.join(", or ")}.` : "It can go nowhere.", !attack && !this.#isSpent(mini) && " No enemy is in range."];
  }

  #controls() {
    const [mini, enemy, striker] = [this.selected, this.#enemy, this.#striker];
    const choices = this.#choicesOf(mini);
    /** @param {[string, string]} special */
    const toggle = ([kind, label]) => {
      const onclick = () => ((this.#special = this.#special === kind ? undefined : kind), redraw());
      const coin = h("span", { class: "token", role: "img", "aria-label": "for a special" });
      const isOffered = choices.some((choice) => this.#kindOf(choice) === kind);
      return isOffered && h("button", { "aria-pressed": this.#special === kind, "data-key": kind, onclick }, label, coin);
    };
    /** @type {(key: string, picked: Mini | undefined, ...words: unknown[]) => HTMLElement} */
    const picker = (key, picked, ...words) => h("button", { "data-key": key, onclick: () => this.#choose(picked) }, words);
    if (enemy && this.#choicesOf(enemy).length && enemy !== striker) {
      const passed = this.#passedFor(enemy);
      const skip = picker("enemy", enemy, `Go with ${named(enemy)}`, passed.length > 0 && h("small", {}, whoPasses(passed)));
      return [picker("back", mini, "Back"), skip];
    }
    return [
      this.#passedFor(mini).length > 0 && picker("back", undefined, "Back"),
      Object.entries(this.#specials).map(toggle),
      choices.filter(({ target }) => !target).map((choice) => choiceButton({ ...choice, note: "" })),
      striker && striker !== mini && this.#isCovered(striker) && picker("striker", striker, `Dash with ${named(striker)}`),
    ];
  }

  /** The choice that a tap on each square would make. */
  get #lit() {
    const kinds = this.#special ? [this.#special] : USUAL;
    const mini = this.selected;
    const offered = this.#choicesOf(mini).filter((choice) => kinds.includes(this.#kindOf(choice)) && choice.target !== mini?.at);
    // Six specials can reach the whole board, so squares that cost one are lit only when no square is free.
    const anyFree = offered.some((choice) => choice.kind === "move" && !dashes(choice));
    const shown = offered.filter((choice) => !(anyFree && choice.kind === "move" && dashes(choice)));
    const hits = this.#prompt.choices.filter(({ kind }) => kind === "target");
    /** @param {Choice} choice */
    const squareOf = (choice) => (isWalk(choice) ? choice.target : this.#state.minis[choice.target ?? ""].at) ?? "";
    return new Map([...shown, ...hits].map((choice) => [squareOf(choice), choice]));
  }

  get #up() {
    return this.#prompt.up.map((id) => this.#state.minis[id]);
  }

  get #enemy() {
    return this.#aimedAt ? this.#state.minis[this.#aimedAt] : undefined;
  }

  /** The id of the mini that has begun its activation. */
  get #underWay() {
    return this.#prompt.pending[0]?.mini ?? this.#state.active?.mini;
  }

  /** The mini that has struck and may still Dash, though the next go is already on show. */
  get #striker() {
    const mini = this.#state.minis[this.#state.active?.mini ?? ""];
    return mini && !this.#prompt.up.includes(mini.id) && this.#choicesOf(mini).some(({ target }) => target) ? mini : undefined;
  }

  /** Each special's label, by its kind. The scenario's own come last. */
  get #specials() {
    const own = (this.#state.scenario?.specials ?? []).map(({ name }, index) => [specialTerm(index), brief(name)]);
    return /** @type {Record<string, string>} */ ({ ...SPECIALS, ...Object.fromEntries(own) });
  }

  /** @param {Mini} mini Whether it is against the side that is tapping, which is never the solo opponent's. */
  #isEnemy({ side }) {
    const { solo } = this.#state;
    const tapping = this.selected?.side ?? this.#prompt.side;
    return side !== tapping && tapping !== solo?.side;
  }

  /** @param {Mini} mini Whether it has used both of its actions. */
  #isSpent({ id }) {
    const { active } = this.#state;
    const steps = this.#prompt.pending.filter((command) => command.mini === id && command.do !== "dash").length;
    return steps >= (active?.mini === id ? active.actions : 2);
  }

  /** @param {Mini} striker Whether a tap on it would be taken for an attack, so that it needs a button. */
  #isCovered(striker) {
    return this.#attackersOf(striker).length > 0 || this.#prompt.choices.some(({ kind }) => kind === "solo");
  }

  /** @param {Mini} enemy */
  #attackersOf(enemy) {
    return this.#up.filter((mini) => this.#attackOn(enemy, mini));
  }

  /**
   * @param {Mini} enemy
   * @param {Mini} mini
   */
  #attackOn(enemy, mini) {
    return this.#choicesOf(mini).find(({ kind, target }) => kind === "attack" && target === enemy.id);
  }

  /** @param {Mini | undefined} mini Those who would lose their go if it went now. */
  #passedFor(mini) {
    const ends = this.#lead(mini).filter((command) => command.do === "end" && command.mini !== this.#underWay);
    return ends.map((command) => this.#state.minis[command.mini ?? ""]);
  }

  /** @param {Mini | undefined} mini The commands that all of its choices open with, such as the end of the go before. */
  #lead(mini) {
    const commands = this.#choicesOf(mini)[0]?.commands ?? [];
    const own = commands.findIndex((command) => command.mini === mini?.id);
    return commands.slice(0, own);
  }

  /** @param {Choice} choice */
  #kindOf({ kind, commands }) {
    const own = this.#state.scenario?.specials ?? [];
    return kind === "special" ? specialTerm(own.findIndex(({ name }) => name === commands.at(-1)?.name)) : kind;
  }

  /** @param {Mini | undefined} mini */
  #choicesOf(mini) {
    return this.#prompt.choices.filter(({ piece }) => mini && piece === mini.id);
  }

  /** @param {string} square */
  #on(square) {
    return Object.values(this.#state.minis).find((mini) => mini.at === square);
  }
}

/** @param {Mini[]} minis */
function whoPasses(minis) {
  if (minis.length === 1) return `${named(minis[0])} passes`;
  return `${minis.length === 2 ? minis.map(named).join(" and ") : `${minis.length} minis`} pass`;
}

/** @param {Choice} choice */
async function confirmCost({ label, note, commands }) {
  const go = sendLater();
  if (await ask(`${label}?`, `That far takes ${note}.`, ["Dash there", true])) go(commands, toast);
}

/**
 * Puts a command to the rules so that they can say what is wrong with it, and lets the players overrule them.
 * @param {Mini} mini Whose face is shown with the refusal.
 * @param {Command[]} lead
 * @param {Command} command
 */
function insist(mini, lead, command) {
  const overrule = sendLater();
  const allow = { label: "Allow it", onclick: () => overrule([...lead, { do: "correct", allow: command }], toast) };
  return send([...lead, command], (/** @type {string} */ why) => toast([portrait(mini), why], allow));
}
