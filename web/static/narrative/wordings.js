// The choices that need the players' own words, each asked for in a sheet.

import { fill, h } from "../js/dom.js";
import { send } from "../js/match.js";
import { toast } from "../js/overlays.js";
import { battle, correct, intentions, offers, otherSide, sideName, stillOffered, unitName, units, worded } from "./battle.js";
import { chooseTrait, effectControls, loadMenus } from "./builder.js";
import { sendLate } from "./late.js";
import { field, formSheet, menu, optionSheet, textArea, textBox } from "./parts.js";

/** The gambit's other prices: a Boon or a Flaw in place of the token. */
export function compensate() {
  const gift = (kind, title, side) => () => {
    const choices = offers(kind).filter(({ target }) => target === side);
    if (!choices.length) return toast("The gambit is settled already.");
    const who = menu(choices.map(({ label }, index) => [index, label]));
    const name = textBox({ required: true, placeholder: choices[0].commands.at(-1).name });
    const text = textArea();
    const submit = () => send(worded(choices[who.value], { name: name.value.trim(), text: text.value.trim() }));
    formSheet(title, [field("Unit", who), field("Name", name), field("Its words, if you like", text)], "Give it", submit);
  };
  const prices = ({ label, target }) => [
    [label, `for a Heroic Boon on a unit of ${sideName(otherSide(target))}`, gift("gambit-boon", "A Heroic Boon", target)],
    [label, `for a Tragic Flaw on a unit of ${sideName(target)}`, gift("gambit-flaw", "A Tragic Flaw", target)],
  ];
  optionSheet("Instead of a token", h("p", {}, "The side that goes second names the price."), offers("gambit").flatMap(prices));
}

export function slow(choices) {
  const describe = ({ piece }) => [unitName(piece), intentions(piece).join(", then ")].filter(Boolean).join(": ");
  if (choices.length > 1) return optionSheet("Slow which?", null, choices.map((each) => [describe(each), each.note, () => slow([each])]));
  const [choice] = choices;
  const reason = textBox({ maxlength: 2000 });
  // The mover may declare more while a reason is typed, so the choice is looked up again.
  const current = () => offers("slow").find(({ piece }) => piece === choice.piece);
  const controls = [h("p", {}, `${describe(choice)}. If it is slowed, ${choice.note}.`), field("Why? Say it aloud, or write it", reason)];
  const submit = async () => {
    const commands = () => worded(current() ?? choice, { reason: reason.value.trim() });
    if (current() && (await send(commands()))) return true;
    return !current() && sendLate(commands().at(-1));
  };
  formSheet(choice.label, controls, "Slow it", submit);
}

export async function freeAttempt(choice) {
  const menus = await loadMenus();
  if (!menus) return;
  const unit = battle.state.units[choice.piece];
  const near = units().filter(({ area }) => area === unit.area);
  const name = textBox({ required: true, list: "earlier-attempts", placeholder: "Bar the door" });
  const earlier = h("datalist", { id: "earlier-attempts" }, [...new Set(unit.plus_one)].map((value) => h("option", { value })));
  const target = menu(near.map((each) => [each.id, each.name]), choice.piece);
  const controls = h("div", { class: "stack" });
  const ability = menus.kinds.find(({ kind }) => kind === "ability");
  let effect;
  const draw = (changed) => fill(controls, effectControls(ability, (effect = changed), draw));
  draw();
  const submit = () => {
    const commands = worded(choice, { name: name.value.trim(), target: target.value, effect });
    // If play went on while this was being typed, the attempt is made all the same, since both agree to it.
    return stillOffered(choice) ? send(commands) : correct({ allow: commands.at(-1) });
  };
  formSheet(`${unit.name} tries to…`, [field("What", name), earlier, field("On whom", target), controls], "We both agree", submit);
}

export function layTurf(choices) {
  if (choices.length > 1) return optionSheet("Which area?", null, choices.map((each) => [each.label, each.note, () => layTurf([each])]));
  const [choice] = choices;
  const lay = (commands) => (stillOffered(choice) ? send(commands) : correct({ allow: commands.at(-1) }));
  chooseTrait(`Turf Crunch on ${choice.label}`, {}, ({ trait }) => lay(worded(choice, { trait })));
}

export function narrate() {
  const deeds = battle.match.log.filter(({ sentences }) => sentences.length && !sentences[0].startsWith("“"));
  const about = menu(deeds.map(({ depth, sentences }) => [depth, sentences.join(" ").slice(0, 80)]));
  const text = textArea("", { required: true, autofocus: true, rows: 3 });
  const submit = () => send([{ do: "narrate", text: text.value, about: Number(about.value) || null }]);
  formSheet("Tell it", [field("What happens", text), deeds.length > 0 && field("It goes with", about)], "Add to the story", submit);
}
