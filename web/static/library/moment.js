// What is said of one moment: what happened, each die with its odds, and what would have been better.

import { pips } from "../js/die.js";
import { h } from "../js/dom.js";
import { mark, SIDES } from "../js/sides.js";

export const placeOf = (passage) => (passage ? [passage.chapter, passage.part].filter(Boolean).join(" · ") : "The start");

export function momentWords(timeline, depth) {
  const { rolls, throws, judgement } = timeline.data;
  const passage = timeline.passage(depth);
  const steps = timeline.stepsTo(depth);
  const narration = depth === passage?.end ? passage.narration : [];
  const lines = [...runs(steps, rolls, throws).map(told), ...narration.map((text) => h("q", { class: "narration typed" }, text))];
  const asides = steps.flatMap((step) => step.asides ?? []).join(" ");
  const swing = judgement?.swings[depth];
  return [
    heading(passage, judgement?.turns.includes(depth) && "Turning point"),
    timeline.mistakesTo(depth).map(({ start, cost }) => offer(cost, `#${start}-better`, "Show better")),
    lines.length ? lines : h("p", { class: "muted" }, passage ? asides : "Nothing has happened yet."),
    swing && h("p", { class: "muted small" }, swing),
  ];
}

export function betterWords(timeline, { start, end, cost, played, better }) {
  return [
    heading(timeline.passage(start + 1), "Before the choice"),
    offer(cost, `#${end}`, "Show played"),
    h("p", { class: "key better" }, h("b", {}, "Better: "), better.words),
    h("p", { class: "key" }, h("b", {}, "Played: "), played.words),
  ];
}

/** Each side's win chance, if there is an evaluator to say, and any points. */
export function standing({ judgement, names }, depth, points) {
  const line = (side) => h("p", {}, mark(side), h("bdi", {}, names[side]), h("b", {}, judgement.percents[depth][side]));
  const score = points && h("small", {}, `Points: ${points.A}–${points.B}`);
  return [judgement && [h("small", {}, "Win chance"), SIDES.map(line)], score];
}

const heading = (passage, flag) =>
  h("h2", {}, passage?.side && mark(passage.side), placeOf(passage), flag && h("span", { class: "chit warn" }, flag));

const offer = (text, href, label) =>
  h("div", { class: "notice bad offer" }, h("span", {}, text), h("a", { class: "button", href, "data-key": "offer" }, label));

/** Each die stands on a line of its own, and the sentences between dice run together. */
function runs(steps, rolls, throws) {
  const found = [];
  for (const { told = [], depth } of steps) {
    if (rolls[depth] || !found.length || found.at(-1).roll) found.push({ sentences: [], roll: rolls[depth], picture: throws[depth] });
    found.at(-1).sentences.push(...told);
  }
  return found.filter((run) => run.sentences.length);
}

function told({ sentences, roll, picture }) {
  if (!roll) return h("p", {}, sentences.join(" "));
  const odds = roll.odds.map(({ outcome, chance }) => h(outcome === roll.outcome ? "b" : "span", {}, `${outcome} ${chance}`));
  const facts = [roll.needs && h("span", {}, `needs ${roll.needs}`), ...odds, roll.luck && h("span", {}, `luck ${roll.luck}`)];
  if (roll.by_table) facts.push(h("span", {}, "rolled by the table"));
  const small = h("small", { class: "particulars" }, facts.filter(Boolean).map((fact) => [fact, " "]));
  // The quota may have taken the picture since.
  const seen = picture && h("img", { src: picture, alt: "The die as the camera saw it", onerror: () => seen.remove() });
  return h("div", { class: "roll", "data-side": roll.side }, pips(roll.value), h("p", {}, sentences.join(" "), small), seen);
}
