// The board as the players should see it: with the camera's provisional move, the open strike and the opponent's plan.

export function scene({ state: stored, prompt }) {
  const state = structuredClone(stored);
  const lit = {};
  const arrows = [];
  const squareOf = (id) => state.minis[id].at;

  for (const id of prompt.unsure) state.minis[id].unsure = true;
  for (const { mini, to, do: verb } of prompt.pending) {
    if (verb === "stand") state.minis[mini].down = false;
    if (to) state.minis[mini].at = to;
  }
  for (const { id, at } of Object.values(stored.minis)) {
    if (!at || at === squareOf(id)) continue;
    lit[at] = { kind: "ghost", label: "where it began" };
    arrows.push({ from: at, to: squareOf(id) });
  }

  const actor = state.active && squareOf(state.active.mini);
  if (actor && state.waiting !== "activation" && !state.winner) {
    lit[actor] = { kind: "selected", label: "striking" };
    const target = state.target && squareOf(state.target);
    if (target) lit[target] = { kind: "target", label: "the target" };
    if (target) arrows.push({ from: actor, to: target, kind: "strike" });
  }

  const plan = prompt.choices.find((choice) => choice.kind === "solo");
  if (plan) {
    const { mini, target } = plan.commands.at(-1);
    const [from, to] = [squareOf(mini), plan.target];
    if (from) lit[from] = { kind: state.waiting === "target" ? "target" : "selected", label: "the opponent's choice" };
    if (to && to !== from) lit[to] = { kind: "ghost", label: "the opponent goes here" };
    if (from && to && to !== from) arrows.push({ from, to });
    if (target) lit[squareOf(target)] = { kind: "target", label: "the opponent's target" };
    if (target) arrows.push({ from: to ?? from, to: squareOf(target), kind: "strike" });
  }
  return { state, lit, arrows };
}
