// What is under the thumb: the choices that belong to no one unit.

import { h } from "../js/dom.js";
import { choiceButton, sendLater } from "../js/match.js";
import { battle, duel, offers, unitName } from "./battle.js";
import { chitCounters, ownCounters } from "./corrections.js";
import { guideButtons } from "./guide.js";
import { overtakenOffers, sendLate } from "./late.js";
import { picked } from "./orders.js";
import { button } from "./parts.js";
import { isOpening, openingButtons } from "./scene.js";
import { chooseAttempt, openUnit } from "./sheets.js";
import { compensate, layTurf, narrate, slow } from "./wordings.js";
import { typedCommands } from "./words.js";

const row = (...buttons) => h("div", { class: "choices" }, buttons);

export function dock() {
  const { stage, free, winner, to_do: toDo } = battle.state;
  const [done] = offers("done");
  const pencil = button("Tell it", narrate, { class: "narrow" });
  if (winner) return [row(pencil, button("Settle the gangs", () => location.assign(`/battles/${battle.match.id}/gangs`)))];
  if (isOpening()) return [openingButtons()];
  if (stage) {
    const next = done && choiceButton(done, { class: "primary", onclick: () => nextStep(done) });
    return [toDo && h("p", { class: "notice warn small" }, toDo), row(guideButtons(), next)];
  }
  const [roller, target] = duel();
  const attack = !battle.match.prompt.die && offers("attack").find((choice) => choice.piece === roller && choice.target === target);
  const finishing = done && choiceButton(done, { class: !battle.match.prompt.die && !attack && "primary" });
  if (free) {
    const more = button("More", () => openUnit(battle.selected), { "aria-label": `More for ${unitName(battle.selected)}` });
    return [chitCounters(battle.selected), ownCounters(battle.selected), row(pencil, more, finishing)];
  }
  const [slows, turfs, adjustments] = [offers("slow"), offers("turf"), offers("adjust")];
  const gambits = offers("gambit").map((choice) => choiceButton(choice, { class: "half" }));
  const hazard = !battle.match.prompt.die && offers("resist")[0];
  const [only] = picked.size === 1 ? picked : [];
  const spend = (choice) => choiceButton(choice, { class: "spend" });
  return [
    row(offers("boon", "flaw").map(spend)),
    row(overtakenOffers("flaw").map((choice) => choiceButton(choice, { class: "spend", onclick: () => sendLate(choice.commands.at(-1)) }))),
    row(offers("forfeit", "shove", "finish").map((choice) => choiceButton(choice))),
    [...new Set(adjustments.map(({ target }) => target).filter(Boolean))].map((trait) => judged(trait, adjustments)),
    row(gambits),
    row(picked.size === 0 && offers("pair-off").map((choice) => choiceButton(choice))),
    row(
      pencil,
      gambits.length > 0 && button("Other price…", compensate),
      offers("attempt").length > 0 && button("Attempt…", chooseAttempt, { class: "narrow" }),
      only && button("More", () => openUnit(only), { class: "narrow", "aria-label": `More for ${unitName(only)}` }),
      slows.length > 0 && button("Slow…", () => slow(slows), { class: "narrow" }),
      turfs.length > 0 && button("Turf…", () => layTurf(turfs), { class: "narrow" }),
      adjustments.filter(({ target }) => !target).map((choice) => choiceButton({ ...choice, note: "if agreed" })),
      hazard && choiceButton({ ...hazard, note: unitName(hazard.piece) }, { class: "primary" }),
      finishing,
      attack && choiceButton({ ...attack, label: "Next attack", note: `${unitName(roller)} → ${unitName(target)}` }, { class: "primary next" }),
    ),
  ];
}

async function nextStep(done) {
  const tap = sendLater(); // if the other phone taps Next meanwhile, this one must not end a second step
  tap([...(await typedCommands()), ...done.commands]);
}

/** A trait that only the players can judge, beside its −1 and +1. */
function judged(trait, adjustments) {
  const pair = adjustments.filter(({ target }) => target === trait);
  const nudge = (choice) => choiceButton({ ...choice, note: "" }, { "aria-label": `${choice.label} for ${trait}`, "data-key": choice.label + trait });
  return h("div", { class: "row judged" }, h("p", { class: "grow small" }, h("b", {}, trait), " ", h("span", { class: "muted" }, pair[0].note)), pair.map(nudge));
}
