// The demo's camera and OLED, beside the match.

import { post } from "../js/api.js";
import { byId } from "../js/dom.js";
import { attempt } from "../js/overlays.js";
import { repeat } from "../js/polling.js";
import { followOled } from "./oled.js";

const FRAME_MS = 120;
const view = byId("camera-view");

async function showFrame() {
  const response = await fetch(view.dataset.src).catch(() => null);
  const frame = response?.status === 200 && (await response.blob().catch(() => null));
  if (response?.status === 204) view.hidden = true;
  if (!frame) return;
  const last = view.src;
  view.src = URL.createObjectURL(frame);
  view.hidden = false;
  await view.decode().catch(() => null);
  URL.revokeObjectURL(last);
}

byId("demo-again").addEventListener("click", () => attempt(() => post("/panel/again")));
followOled();
repeat(showFrame, FRAME_MS);
