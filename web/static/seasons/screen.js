// @ts-check
// The big screen for a club: a diagram of each board in play.

import { get, Trouble } from "../js/api.js";
import { keepAwake } from "../js/caller.js";
import { fill, h } from "../js/dom.js";
import { repeat } from "../js/polling.js";
import { mark, paintSides } from "../js/sides.js";
import { followSeason } from "./following.js";

const POLL_MS = 1000;

/**
 * @typedef {object} Board
 * @property {string} id
 * @property {number} revision
 * @property {string} diagram the name of the script that draws its game
 * @property {{ names: Record<string, string>, colours: Record<string, string> }} outline
 * @property {string} headline
 * @property {object} state
 */

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Map<string, { card: HTMLElement, draw: (board: Board) => void }>} */
const shown = new Map();

/** @param {Board} first */
async function addCard(first) {
  const { Diagram } = await import(`../library/diagrams/${first.diagram}.js`);
  const [diagram, title, status] = [new Diagram(), h("h2", {}), h("p", { class: "muted" })];
  const card = h("section", { class: "card stack" }, title, diagram.element, status);
  let revision = -1;
  const draw = (/** @type {Board} */ { outline, headline, state, ...board }) => {
    if (revision === board.revision) return;
    revision = board.revision;
    paintSides(outline.colours, card);
    const name = (/** @type {string} */ side) => [mark(side), " ", h("bdi", {}, outline.names[side])];
    fill(title, h("a", { href: `/matches/${first.id}` }, name("A"), " v ", name("B")));
    fill(status, headline);
    diagram.draw(state, { before: state, arrows: [], better: [], portraits: {} });
  };
  element("boards").append(card);
  shown.set(first.id, { card, draw });
}

async function refreshBoards() {
  /** @type {Board[] | null} */
  const boards = await get("/watch/boards.json").catch((error) => (error instanceof Trouble ? null : Promise.reject(error)));
  element("offline").hidden = Boolean(boards);
  if (!boards) return;
  for (const [id, { card }] of shown) if (!boards.some((board) => board.id === id)) card.remove(), shown.delete(id);
  for (const board of boards) {
    if (!shown.has(board.id)) await addCard(board);
    shown.get(board.id)?.draw(board);
  }
  element("no-boards").hidden = boards.length > 0;
  element("boards").style.setProperty("--columns", String(Math.ceil(Math.sqrt(boards.length || 1))));
}

repeat(refreshBoards, POLL_MS);
if (element("season")) followSeason();
document.addEventListener("click", () => keepAwake(true));
