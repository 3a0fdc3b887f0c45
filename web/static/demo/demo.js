// @ts-check
// The demo's page: shows each frame that the table is shown, with what the table made of it.

import { get, post, Trouble } from "../js/api.js";
import { fill, h, svg } from "../js/dom.js";
import { attempt, toast } from "../js/overlays.js";
import { pause, refreshPicture, repeat } from "../js/polling.js";
import { followOled } from "../panel/oled.js";

/**
 * @typedef {[number, number]} Pixel
 * @typedef {object} Marks
 * @property {Pixel} size
 * @property {Pixel[][]} grid
 * @property {{ name: string, side: string, outline: Pixel[] }[]} minis Each outline runs clockwise from the top left.
 * @property {{ at: Pixel, label: string }[]} dice
 * @typedef {{ seen: string[], told: string[] }} Caption
 * @typedef {{ seconds: number, duration: number, playing: boolean, caption: Caption | null, marks: Marks | null }} Status
 */

const FRAME_MS = 40;
const IDLE_MS = 200;
const SKIP_SECONDS = 15;
const DIE_RING_PIXELS = 60;
const STARTING_SECONDS = 60;

const part = (/** @type {string} */ id) => /** @type {HTMLButtonElement} */ (document.getElementById(id));
const view = /** @type {HTMLImageElement} */ (document.getElementById("camera-view"));

/** @type {Status} */
let status = { seconds: -1, duration: 0, playing: false, caption: null, marks: null };
let isLeaving = false;

/** @param {Marks} marks */
function drawMarks({ size: [width, height], grid, minis, dice }) {
  /** @type {(words: string, x: number, y: number, side?: string) => HTMLElement} */
  const label = (words, x, y, side) =>
    h("b", { "data-side": side, style: { "--x": `${(100 * x) / width}%`, "--y": `${(100 * y) / height}%` } }, words);
  return [
    svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}` },
      grid.map((line) => svg("polyline", { class: "grid", points: line.join(" ") })),
      minis.map(({ outline }) => svg("polygon", { points: outline.join(" ") })),
      dice.map(({ at: [cx, cy] }) => svg("circle", { cx, cy, r: DIE_RING_PIXELS })),
    ),
    minis.map(({ name, side, outline: [, , [right, y], [left]] }) => label(name, (left + right) / 2, y, side)),
    dice.map(({ at: [x, y], label: value }) => label(value, x, y + DIE_RING_PIXELS)),
  ];
}

/** @param {Status} news */
function drawCaption({ caption, marks }) {
  const opening = marks ? ["It found the board.", "Two players are about to set up. It will only watch."] : ["", ""];
  const [seen, told] = caption?.seen.length ? [caption.seen, caption.told.join(" ")] : [[opening[0]], opening[1]];
  const sentences = seen.map((words) => h("span", {}, words, " "));
  // Only a change is drawn, or a screen reader would say it again and again.
  if (part("seen").textContent !== `${seen.join(" ")} `) fill(part("seen"), sentences);
  if (part("told").textContent !== told) fill(part("told"), told);
}

/** @param {Status} news */
function draw(news) {
  const { seconds, duration, playing, marks } = news;
  const isOver = seconds >= duration;
  if (JSON.stringify(marks) !== JSON.stringify(status.marks)) fill(part("marks"), marks && drawMarks(marks));
  drawCaption(news);
  Object.assign(part("progress"), { max: duration, value: seconds });
  part("opening").hidden = playing || seconds > 0;
  part("ending").hidden = !isOver;
  part("pause").textContent = playing && !isOver ? "Pause" : "Play";
  part("pause").disabled = part("skip").disabled = isOver;
  status = news;
}

async function follow() {
  if (isLeaving) return;
  /** @type {Status} */
  const news = await get("/demo/status");
  const hasMoved = news.seconds !== status.seconds || !news.marks !== !status.marks;
  if (hasMoved) await refreshPicture(view, "/demo/frame.jpg");
  draw(news);
  if (!hasMoved && !(news.playing && news.seconds < news.duration)) await pause(IDLE_MS);
}

/** The real table comes up at this same address. It is known by its having no demo. */
async function leave() {
  const { link } = await post("/demo/leave", {}, { patience: 1000 * STARTING_SECONDS });
  isLeaving = true;
  stopOled();
  fill(part("seen"), "Your table is starting…");
  fill(part("told"));
  for (let second = 0; second < STARTING_SECONDS; second++) {
    await pause(1000);
    const answer = await fetch("/demo/status").catch(() => null);
    if (answer && !answer.ok) return location.assign(link);
  }
  toast("The table did not start. The terminal in which you ran the demo says why.");
}

/** @type {(button: Element, task: () => unknown) => void} */
const onTap = (button, task) => button.addEventListener("click", () => isLeaving || attempt(task));

onTap(part("begin"), () => post("/demo/play", { playing: true }).then(() => part("pause").focus()));
onTap(part("pause"), () => post("/demo/play", { playing: !status.playing }));
onTap(part("skip"), () => post("/demo/skip", { to: Math.max(0, status.seconds) + SKIP_SECONDS }));
onTap(part("again"), () => post("/demo/again"));
for (const button of document.querySelectorAll("[data-leave]")) onTap(button, leave);
const stopOled = followOled();
// The OLED's copy already says when the table is out of touch.
repeat(() => follow().catch((error) => (error instanceof Trouble ? pause(IDLE_MS) : Promise.reject(error))), FRAME_MS);
