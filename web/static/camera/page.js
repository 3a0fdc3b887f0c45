// The camera's page: the live picture, what to do about it, and the ways in to each sheet.

import { Trouble, get, post, request } from "../js/api.js";
import { byId, fill, h } from "../js/dom.js";
import { ask, attempt, toast } from "../js/overlays.js";
import { refreshPicture, repeat } from "../js/polling.js";
import { SIDES, paintSides } from "../js/sides.js";
import { askForCorners, askWhereTheySit } from "./adjusting.js";
import { checkPhoto, correctReading } from "./checking.js";
import { followDice } from "./dice.js";
import { pickPaint } from "./paint.js";
import { cameraChooser } from "./sources.js";
import { spoken } from "./squares.js";

const PAUSE_MS = 400;
const PHOTO_PATIENCE_MS = 120000;
const SIGHTS = {
  none: ["Not connected", ""],
  searching: ["Looking for the board", "warn"],
  hidden: ["Something is in the way", "warn"],
  clear: ["Board in view", "good"],
  offline: ["The table is not answering", "bad"],
};
const SOURCES = {
  named: "It goes by the colour’s name.",
  shown: "As you pointed it out.",
};

let status;
const drawn = new Map();
const drawChooser = cameraChooser(draw);

/** Redraws a part only when its facts change, so that no button is replaced under a finger. */
function whenChanged(id, facts, draw) {
  if (drawn.get(id) !== JSON.stringify(facts)) draw(byId(id));
  drawn.set(id, JSON.stringify(facts));
}

function drawSight(sight) {
  whenChanged("sight", sight, (chit) => {
    chit.textContent = SIGHTS[sight][0];
    chit.className = `chit ${SIGHTS[sight][1]}`;
  });
}

function draw(news) {
  status = news;
  const { sight, advice, rows, sides, cases } = status;
  drawSight(sight);
  drawChooser(status);
  paintSides({ A: sides.A.colour, B: sides.B.colour });
  const tone = sight === "none" ? "notice" : "notice warn";
  whenChanged("advice", advice, (box) => fill(box, advice.map((words) => h("p", { class: tone }, words))));
  const words = SIDES.map((side) => [sides[side].name, sides[side].source]);
  whenChanged("sides", [words, !rows], (box) => fill(box, SIDES.map(sideRow)));
  byId("live").hidden = byId("dice").hidden = byId("afresh").hidden = sight === "none";
  byId("photo").classList.toggle("primary", sight === "none");
  byId("seat").disabled = byId("wrong").disabled = !rows;
  byId("preview").alt = `What the camera sees. ${rows ? spoken(rows, sides) : "No board."}`;
  byId("cases").hidden = !cases;
  byId("case-count").textContent = `${cases} saved.`;
}

function sideRow(side) {
  const { name, source } = status.sides[side];
  const showBase = async () => {
    const colour = await pickPaint(await post("/camera/stills"), status.sides, side);
    if (colour) draw(await post("/camera/paint", { side, colour }));
  };
  const button = { "aria-label": `Point to a base of ${name}`, disabled: !status.rows, onclick: () => attempt(showBase) };
  return h(
    "div",
    { class: "row" },
    h("span", { class: "mark swatch", "data-side": side }),
    h("span", { class: "grow" }, h("b", {}, name), h("small", {}, SOURCES[source])),
    h("button", button, "Point to a base"),
  );
}

async function follow() {
  if (document.querySelector("dialog[open]")) return;
  try {
    draw(await get("/camera/status"));
    if (status.sight !== "none") await refreshPicture(byId("preview"), "/camera/preview.jpg").then(followDice);
  } catch (error) {
    if (!(error instanceof Trouble)) throw error;
    drawSight("offline");
  }
}

const on = (id, task) => byId(id).addEventListener("click", () => attempt(task));

on("seat", () => askWhereTheySit(status, draw));
on("corners", () => askForCorners(status, draw));
on("wrong", async () => correctReading(await post("/camera/stills")));
on("photo", () => byId("photo-file").click());
on("afresh", async () => {
  if (!(await ask("Start afresh?", "The corners, where you sit and the colours are forgotten, and the camera focuses again.", ["Forget them", true]))) return;
  draw(await request("DELETE", "/camera/calibration"));
  toast("Looking at the table afresh.");
});
on("delete-cases", async () => {
  if (await ask("Delete the wrong readings?", "They cannot be brought back.", ["Delete them", true]))
    draw(await request("DELETE", "/camera/cases"));
});

byId("photo-file").addEventListener("change", async ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  const [button, label] = [byId("photo"), byId("photo").textContent];
  Object.assign(button, { disabled: true, textContent: "Reading the photo…" });
  await attempt(async () => checkPhoto(await post("/camera/photos", file, { patience: PHOTO_PATIENCE_MS })));
  Object.assign(button, { disabled: false, textContent: label });
  target.value = ""; // so that the same file can be chosen again
});

repeat(follow, PAUSE_MS);
