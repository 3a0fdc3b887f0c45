// @ts-check
// With no camera there is no figure for anyone to move, so the page carries out the solo opponent's plan by itself.

/** @import { Match } from "./types.js" */
import { sendUnasked } from "../js/match.js";
import { depth } from "./flashes.js";

/** Time to see the plan's arrows; and time to begin a Dash, if the player's own mini has just struck and still may. */
const PAUSE_MS = 1200;
const DASH_PAUSE_MS = 4000;

export class SoloMover {
  /** @type {Match | undefined} */
  #match;
  #wasUndone = false;
  /** @type {number | undefined} */
  #timer;

  /**
   * Says whether the plan will be carried out. It is not after an Undo, or nobody could undo past it.
   * @param {Match} match
   * @param {boolean} isBusy Whether the player has picked a mini.
   */
  follow(match, isBusy) {
    const hasChanged = this.#match && match.revision !== this.#match.revision;
    if (this.#match && hasChanged) this.#wasUndone = depth(match) < depth(this.#match);
    this.#match = match;
    const { choices, automatic } = match.prompt;
    const plan = automatic && !this.#wasUndone && !isBusy && choices.find(({ kind }) => kind === "solo");
    if (hasChanged || !plan) this.#timer = void clearTimeout(this.#timer);
    if (!plan) return false;

    const pause = choices.some(({ piece, target }) => piece && target) ? DASH_PAUSE_MS : PAUSE_MS;
    const move = async () => {
      const timer = this.#timer;
      const isDone = !document.querySelector("dialog[open]") && (await sendUnasked(plan.commands));
      if (!isDone && this.#timer === timer) this.#timer = setTimeout(move, pause);
    };
    this.#timer ??= setTimeout(move, pause);
    return true;
  }
}
