// @ts-check
// A button that playtests a set-up in the background, with its progress and its findings so far.

import { get, post, request, Trouble } from "../js/api.js";
import { fill, h } from "../js/dom.js";
import { attempt } from "../js/overlays.js";

/**
 * @typedef {{ label: string, text: string }} Figure
 * @typedef {{ verdict: string, tables: Record<string, Figure[]> }} Summary
 * @typedef {{ id: string, status: string, played: number, games: number, summary: Summary | null }} Progress
 */

const PLAYTESTS = "/api/teeny/playtests";
const POLL_MS = 1000;

export class Playtest {
  /** Put this in the page. */
  element = h("div", { class: "stack" });
  #setup;
  #button = h("button", { type: "button", onclick: () => attempt(() => this.#press()) });
  #findings = h("div", { class: "stack" });
  /** @type {Progress | null} */
  #progress = null;
  /** The set-up that the findings are of, as JSON. */
  #tested = "";
  /** Counts requests, so that a late answer never replaces a newer one. */
  #asked = 0;

  /** @param {() => object} setup gives the set-up as the page now has it */
  constructor(setup) {
    this.#setup = setup;
    this.element.append(this.#button, this.#findings);
    this.#draw();
  }

  /** Call this whenever the set-up may have changed. */
  refresh() {
    if (this.#progress) this.#draw();
  }

  get #outdated() {
    return this.#progress !== null && this.#tested !== JSON.stringify(this.#setup());
  }

  get #running() {
    return this.#progress?.status === "running" && !this.#outdated;
  }

  async #press() {
    if (this.#running) return this.#follow(request("DELETE", `${PLAYTESTS}/${this.#progress?.id}`), this.#tested);
    const setup = this.#setup();
    return this.#follow(post(PLAYTESTS, setup), JSON.stringify(setup));
  }

  /**
   * @param {Promise<Progress>} answer
   * @param {string} tested
   */
  async #follow(answer, tested) {
    const mine = ++this.#asked;
    try {
      const progress = await answer;
      if (mine === this.#asked) [this.#progress, this.#tested] = [progress, tested];
    } finally {
      this.#draw();
      if (this.#progress?.status === "running") setTimeout(() => mine === this.#asked && this.#poll(), POLL_MS);
    }
  }

  #poll() {
    const latest = /** @type {Progress} */ (this.#progress);
    const answer = get(`${PLAYTESTS}/${latest.id}`).catch((error) => {
      if (!(error instanceof Trouble)) throw error;
      // With no answer at all it is the Wi-Fi, and the playtest is still going.
      return error.status ? { ...latest, status: "stopped" } : latest;
    });
    return this.#follow(answer, this.#tested);
  }

  #draw() {
    const progress = this.#progress;
    const current = progress && !this.#outdated;
    fill(this.#button, this.#running ? "Stop the playtest" : current ? "Carry on playtesting" : "Playtest it");
    this.#button.hidden = Boolean(current && progress.status === "done");
    if (!progress) return;
    const count = `${progress.played} of ${progress.games} games`;
    fill(
      this.#findings,
      !current && h("p", { class: "notice warn" }, "These figures are from before your last change."),
      progress.status === "failed" && h("p", { class: "notice bad" }, "The playtest failed. The table’s log says why."),
      progress.status !== "done" && h("progress", { value: progress.played, max: progress.games, "aria-label": count }),
      h("p", { class: "muted small" }, `${count} of the hard opponent against itself.`),
      progress.summary && findings(progress.summary),
    );
  }
}

/** @param {Summary} summary */
function findings({ verdict, tables }) {
  const row = (/** @type {Figure} */ { label, text }) =>
    h("tr", {}, h("th", { scope: "row", style: { width: "42%" } }, label), h("td", { class: "number" }, text));
  const table = (/** @type {[string, Figure[]]} */ [heading, figures]) => [
    h("h3", {}, heading),
    h("table", { class: "small", "aria-label": heading, style: { "table-layout": "fixed" } }, h("tbody", {}, figures.map(row))),
  ];
  return [h("p", { class: "notice" }, verdict), Object.entries(tables).map(table)];
}
