// Stepping through a match. The table's page and an exported file both run this, so it never asks a server anything.

import { byId, fill, h } from "../js/dom.js";
import { paintSides } from "../js/sides.js";
import { Graph } from "./graph.js";
import { betterWords, momentWords, placeOf, standing } from "./moment.js";
import { Timeline } from "./timeline.js";

const KEYS = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last" };
const ADDRESS_MS = 200; // Safari refuses to change the address more than a few times a second

export class Viewer {
  depth = 0;
  #better = false;
  #timeline;
  #diagram;
  #onMoment;
  #graph = new Graph(byId("graph"), (depth) => this.#scrub(depth, "passage"));
  #photo = h("img", { alt: "", onerror: () => this.#showPicture() });
  #addressing;

  /** `Diagram` is a game's, from diagrams/. `onMoment(state)` hears of each moment that is shown. */
  constructor(Diagram, onMoment) {
    this.#diagram = new Diagram();
    this.#onMoment = onMoment;
    byId("diagram").append(this.#diagram.element);
    byId("stepper").hidden = false;
    this.#listen();
    this.load();
    if (this.#follow(location.hash)) this.#reveal();
    else this.#show(this.#timeline.data.opening);
  }

  get hash() {
    return `#${this.depth}${this.#better ? "-better" : ""}`;
  }

  get revision() {
    return this.#timeline.data.revision;
  }

  /** Reads the match from the page, staying at the same moment. */
  load() {
    const data = JSON.parse(byId("data").textContent);
    this.#timeline = new Timeline(data);
    paintSides(data.colours);
    this.#graph.draw(data);
    for (const cell of document.querySelectorAll("[data-piece]:not(:has(img))")) {
      const { piece } = cell.dataset;
      if (Object.hasOwn(data.portraits, piece)) cell.prepend(h("img", { alt: "", src: data.portraits[piece] }));
    }
    byId("scrubber").max = this.#timeline.last;
    byId("photo").hidden = !Object.keys(data.sources).length;
    byId("views").classList.toggle("pictured", !byId("photo").hidden);
    this.#show(this.depth, this.#better);
  }

  #listen() {
    byId("scrubber").addEventListener("input", ({ target }) => this.#scrub(target.valueAsNumber, "input"));
    byId("graph").addEventListener("click", () => byId("views").scrollIntoView({ block: "nearest" }));
    byId("photo").addEventListener("click", () => this.#enlargePicture());
    addEventListener("hashchange", () => this.#follow(location.hash) && this.#reveal());
    document.addEventListener("keydown", (event) => this.#key(event));
    document.addEventListener("click", (event) => {
      const button = event.target.closest("[data-step]");
      const link = event.target.closest('a[href^="#"]');
      if (button) this.#step(button.dataset.step, "passage");
      if (!link || event.ctrlKey || event.metaKey || !this.#follow(link.hash)) return;
      event.preventDefault();
      this.#address();
      this.#reveal();
    });
  }

  #key(event) {
    const typing = event.target.closest("dialog, textarea, input:not([type=range])");
    if (typing || event.altKey || event.ctrlKey || event.metaKey || !(event.key in KEYS)) return;
    event.preventDefault();
    this.#step(KEYS[event.key], event.shiftKey ? "input" : "passage");
  }

  #step(name, stride) {
    const [timeline, depth] = [this.#timeline, this.depth];
    const to = { first: 0, back: timeline.previous(depth, stride), forward: timeline.next(depth, stride), last: timeline.last };
    this.#show(to[name]);
    this.#address();
    this.#reveal();
  }

  #scrub(depth, stride) {
    this.#show(this.#timeline.nearest(depth, stride));
    this.#address();
  }

  /** Goes to the moment that `#12` or `#12-better` names, and says whether it named one. */
  #follow(hash) {
    const [, depth, better] = hash.match(/^#(\d+)(-better)?$/) ?? [];
    if (depth) this.#show(Number(depth), Boolean(better));
    return Boolean(depth);
  }

  #show(wanted, better = false) {
    const timeline = this.#timeline;
    const depth = Math.min(wanted, timeline.last);
    const [state, passage] = [timeline.states[depth], timeline.passage(depth)];
    const mistake = better && timeline.mistakeAt(depth);
    [this.depth, this.#better] = [depth, better];

    const arrows = mistake ? mistake.played.arrows : timeline.stepsTo(depth).flatMap((step) => step.arrows ?? []);
    const before = timeline.states[passage?.start ?? depth];
    const { portraits, map } = timeline.data;
    this.#diagram.draw(state, { before, arrows, better: mistake ? mistake.better.arrows : [], portraits, map });
    fill(byId("moment"), mistake ? betterWords(timeline, mistake) : momentWords(timeline, depth));
    fill(byId("standing"), standing(timeline.data, depth, state.points));
    this.#showPicture(timeline.picture(depth));
    if (mistake) this.#enlargePicture(false);
    this.#showPlace(depth, passage);
    this.#onMoment?.(state);
  }

  /** With no argument, it toggles. */
  #enlargePicture(enlarged) {
    byId("photo").setAttribute("aria-pressed", byId("views").classList.toggle("swapped", enlarged));
  }

  #showPicture(source) {
    if (source) this.#photo.src = source;
    fill(byId("photo"), source ? this.#photo : h("small", {}, "No picture of this moment"));
    const coming = this.#timeline.picture(this.#timeline.next(this.depth, "passage"));
    if (coming) new Image().src = coming;
  }

  #showPlace(depth, passage) {
    const { last } = this.#timeline;
    this.#graph.point(depth);
    byId("scrubber").value = depth;
    byId("scrubber").setAttribute("aria-valuetext", `${placeOf(passage)}, moment ${depth} of ${last}`);
    for (const button of document.querySelectorAll("[data-step]")) {
      // Not `disabled`, which would throw the keyboard's focus away.
      button.setAttribute("aria-disabled", depth === (["first", "back"].includes(button.dataset.step) ? 0 : last));
    }
    document.querySelector(".passage[aria-current]")?.removeAttribute("aria-current");
    document.querySelector(`.passage[href="#${passage?.end}"]`)?.setAttribute("aria-current", "step");
  }

  #address() {
    clearTimeout(this.#addressing);
    this.#addressing = setTimeout(() => history.replaceState(null, "", this.hash), ADDRESS_MS);
  }

  /** Where the stepper does not stand beside the findings, brings it to the top so that the diagram and its words both show. */
  #reveal() {
    if (getComputedStyle(byId("stepper")).position !== "sticky") byId("views").scrollIntoView();
  }
}
