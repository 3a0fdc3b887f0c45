// How a checked position differs from the match, for the players to agree to. The table works out every change.

import { get, post } from "../js/api.js";
import { fill, h } from "../js/dom.js";
import { attempt, sheet } from "../js/overlays.js";
import { paintSides } from "../js/sides.js";
import { portrait } from "../teeny/minis.js";

export async function compare(rows, sides) {
  const chosen = {};
  const body = h("div", { class: "stack" });
  let faces;
  let latest = 0;

  async function propose() {
    const mine = ++latest;
    const answer = await post("/camera/arrangement", { rows, chosen });
    faces ??= new Map(Object.entries(await get(`/api/matches/${answer.id}/portraits`)));
    if (mine === latest) draw(answer);
  }

  function choose(square, field, value) {
    body.querySelector("button.primary").disabled = true;
    // A mini can be on one square only, so the newest word on it stands.
    if (field === "mini") Object.values(chosen).forEach((choice) => choice.mini === value && delete choice.mini);
    chosen[square] = { ...chosen[square], [field]: value };
    attempt(propose);
  }

  function arrival({ square, mini, candidates }, stats) {
    const stat = (name, values) => {
      const field = name.toLowerCase();
      const options = [["", name], ...values.map((value) => [value, `${name} ${value}`])];
      return menu(`${name} on ${square}`, options, chosen[square]?.[field], (value) => choose(square, field, +value || null));
    };
    const options = candidates.map((each) => [each.id, origin(each)]);
    return h(
      "li",
      { class: "row" },
      portrait({ ...mini, portrait: faces.get(mini.id) }),
      h("b", {}, square),
      // Minis that have no stats yet are all alike, so there is nothing to choose between them.
      candidates.some((each) => each.attack) &&
        menu(`${sides[mini.side].name}'s mini on ${square}`, options, mini.id, (id) => choose(square, "mini", id)),
      !mini.attack && [stat("Attack", stats.attack), stat("Speed", stats.speed)],
    );
  }

  function draw({ id, revision, stats, proposal: { arrivals, other_changes: others, commands, missing } }) {
    if (!missing && !commands.length) return fill(body, h("p", { class: "notice good" }, "The match has this very position."));
    const agree = async () => {
      if (await attempt(() => post(`/api/matches/${id}/taps`, { commands, revision }))) location.assign("/");
      else await attempt(propose);
    };
    fill(
      body,
      arrivals.length > 0 && h("p", { class: "muted" }, "A picture shows only a mini's side. Check which is which."),
      h(
        "ul",
        { class: "changes" },
        arrivals.map((each) => arrival(each, stats)),
        others.map((words) => h("li", { class: "notice warn" }, words)),
      ),
      missing && h("p", { class: "notice" }, missing),
      h("button", { class: "primary", disabled: Boolean(missing), onclick: agree }, "We both agree: set the position"),
      h("p", { class: "small muted" }, "It uses up nobody's activation, and one Undo takes it all back."),
    );
  }

  await propose();
  paintSides({ A: sides.A.colour, B: sides.B.colour }, sheet("Against the match", body));
}

function origin({ name, attack, at, slain }) {
  if (!attack) return "A new mini";
  return `${name}, ${at ? `from ${at}` : slain ? "back from the slain" : "newly placed"}`;
}

function menu(label, options, current, onchoose) {
  const option = ([value, text]) => h("option", { value, selected: value === current }, text);
  const attributes = { class: "grow", "aria-label": label, "data-key": label, onchange: ({ target }) => onchoose(target.value) };
  return h("select", attributes, options.map(option));
}
