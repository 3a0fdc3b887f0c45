// Teeny's diagram: the table's own board, with what was done drawn over it.

import { Board } from "../../teeny/board.js";

export class Diagram {
  #board = new Board();
  element = this.#board.element;

  /** Each arrow is `{ kind, from, to }`, and one that goes nowhere marks its square. `better` is drawn over the rest. */
  draw(state, { arrows, better, portraits }) {
    const lit = {};
    for (const { kind, from, to } of better.length ? [] : arrows) {
      if (kind === "slain") lit[to] = { kind: "target", text: "✕" };
      else if (kind === "move") Object.assign(lit, { [from]: { kind: "ready" }, [to]: { kind: "ready" } });
    }
    for (const { kind, from, to } of better) {
      if (kind === "strike") lit[to] = { kind: "target" };
      else if (from === to) lit[to] = { kind: "selected" };
    }
    // Beside the better act, what was played is only there to compare: it keeps to one quiet colour.
    const played = drawable(arrows).map((arrow) => (better.length ? { ...arrow, kind: "played" } : arrow));
    const advised = drawable(better).map((arrow) => ({ ...arrow, kind: "better" }));
    const minis = Object.entries(state.minis).map(([id, mini]) => [id, { ...mini, portrait: Object.hasOwn(portraits, id) && portraits[id] }]);
    this.#board.draw({ ...state, minis: Object.fromEntries(minis) }, { lit, arrows: [...played, ...advised] });
  }
}

/** Those that go somewhere, each once. */
function drawable(arrows) {
  const distinct = new Map(arrows.map((arrow) => [arrow.from + arrow.to, arrow]));
  return [...distinct.values()].filter(({ from, to }) => from !== to);
}
