// @ts-check
// Making or changing a season. There is always one empty line for another player.

import { request, Trouble } from "../js/api.js";
import { ask, attempt } from "../js/overlays.js";
import { readSwitches, showSwitches } from "../js/switches.js";

const element = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const control = (/** @type {Element} */ within, /** @type {string} */ name) => /** @type {HTMLInputElement} */ (within.querySelector(`[name="${name}"]`));
const rows = (/** @type {string} */ id) => /** @type {HTMLElement[]} */ ([...element(id).children]);

const form = element("plan");
const { game, key, seen, mostPlayers, switches } = form.dataset;

/** The page gives the ids, so that a season that is sent twice is the same season. */
const newId = () => [...crypto.getRandomValues(new Uint8Array(6))].map((byte) => byte.toString(16).padStart(2, "0")).join("");

/** @type {(id: string, template: string) => void} */
const addRow = (id, template) => element(id).append(/** @type {HTMLTemplateElement} */ (element(template)).content.cloneNode(true));

function readPlayers() {
  const player = (/** @type {HTMLElement} */ row) => ({
    id: (row.dataset.id ||= newId()),
    name: control(row, "player").value.trim(),
    force: control(row, "force").value || null,
    has_left: Boolean(control(row, "left")?.checked),
  });
  return rows("players").map(player).filter(({ name }) => name);
}

function addRows() {
  const count = readPlayers().length;
  while (rows("players").length < Math.min(Math.max(2, count + 1), Number(mostPlayers))) addRow("players", "blank-player");
  while (rows("rounds").length < Math.max(1, count - 1 + (count % 2))) addRow("rounds", "blank-round");
  element("rounds").querySelectorAll("span").forEach((label, index) => (label.textContent = `Round ${index + 1}`));
}

async function save() {
  const players = readPlayers();
  if (players.length < 2) throw new Trouble("A season needs at least two players.");
  const scenarios = rows("rounds").map((row) => control(row, "scenario").value || null);
  const plan = { name: control(form, "name").value.trim(), game, players, scenarios, switches: readSwitches() };
  const saved = await (key ? request("PUT", `/api/seasons/${key}?seen=${seen}`, plan) : request("POST", "/api/seasons", plan));
  location.assign(`/seasons/${saved.key}`);
}

async function remove() {
  const text = "Its matches stay in the library. Its pairings, and any results on paper, can come back only from a backup.";
  if (!(await ask("Delete the season?", text, ["Delete it", true], ["Keep it", false]))) return;
  await request("DELETE", `/api/seasons/${key}`, undefined);
  location.assign("/seasons");
}

form.addEventListener("input", addRows);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  save().catch((error) => {
    if (!(error instanceof Trouble)) throw error;
    const advice = error.status === 409 ? " Reload the page to see it, and make your change again." : "";
    Object.assign(element("trouble"), { textContent: error.message + advice, hidden: false });
  });
});
element("delete")?.addEventListener("click", () => attempt(remove));
showSwitches(JSON.parse(switches ?? "{}"));
addRows();
