// @ts-check
// Lends this device's camera to the table. Every secure page runs it, so it carries on whichever page is in front.

import { post, request, Trouble } from "../js/api.js";
import { h } from "../js/dom.js";
import { ask, toast } from "../js/overlays.js";
import { pause, repeat } from "../js/polling.js";
import { recall, remember } from "../js/remember.js";
import { measureChange, takeThumbnail } from "./motion.js";
import { Webcam } from "./webcam.js";

const FRAME_MS = 100;
const RETRY_MS = 500;
const PATIENCE_MS = 3000;
/** Frames go on for this long after the last motion, since a die that is still rocking is too slight to notice here. */
const LINGER_MS = 600;
/** While nothing moves, it says so this often, and sends whole frames at no more than this rate. */
const HEARTBEAT_MS = 1000;
const IDLE_BYTES_A_MS = 40;
const MIN_IDLE_FRAME_MS = 2000;
/** How long the picture must be still before the focus and the white balance are held. */
const SETTLING_MS = 3000;
/** The share of the picture that changes when the phone itself is moved. */
const MIN_MOVED_SHARE = 0.5;

const REMEMBERED_AS = "lent camera";
const NOTHING = new Blob();
/** @type {Record<string, string>} The reasons for which it is no use to try again, by the browser's name for each. */
const REFUSALS = {
  NotAllowedError: "The browser was not allowed to use the camera. Allow it in this site's settings, and try again.",
  NotFoundError: "This device has no camera.",
};

/** `id` is what the table knows this device by while it is the camera. `trouble` says why it is not sending. */
export const lending = { id: /** @type {string | null} */ (recall(REMEMBERED_AS, null)), trouble: "" };

const video = /** @type {HTMLVideoElement} */ (h("video", { class: "lent", "aria-label": "This device is the camera" }));
Object.assign(video, { muted: true, playsInline: true });

/** Makes this device the camera. If another phone is, it asks first. */
export async function lend() {
  const id = lending.id ?? crypto.randomUUID();
  try {
    await request("PUT", `/camera/phones/${id}`, {});
  } catch (error) {
    if (!(error instanceof Trouble && error.status === 409)) throw error;
    if (!(await ask(error.message, "Only one can be at a time.", ["Use this one instead", true]))) return;
    await request("PUT", `/camera/phones/${id}`, { take_over: true });
  }
  setId(id);
}

export async function stopLending(reason = "") {
  const { id } = lending;
  setId(null, reason);
  await request("DELETE", `/camera/phones/${id}`);
}

/** @param {string | null} id */
function setId(id, trouble = "") {
  Object.assign(lending, { id, trouble });
  remember(REMEMBERED_AS, id);
}

/** @type {(jpeg: Blob) => Promise<{ settlings: number | null }>} */
const send = (jpeg) => post(`/camera/phones/${lending.id}/frames`, jpeg, { patience: PATIENCE_MS });

/** Opens the camera and sends its frames, until anything stops it. */
async function film() {
  await send(NOTHING); // so that the camera's light stays off unless the table still wants this one
  const webcam = await Webcam.open(video);
  const awake = navigator.wakeLock?.request("screen").catch(() => null);
  document.querySelector(".bar > img")?.before(video);
  try {
    await stream(webcam);
  } finally {
    webcam.close();
    video.remove();
    awake?.then((lock) => lock?.release());
  }
}

/** @param {Webcam} webcam */
async function stream(webcam) {
  let [movedAt, wordDue, frameDue] = [0, 0, 0];
  /** @type {Float32Array | null} The thumbnail of the frame that the table has, if it has one. */
  let shown = null;
  let settlings = null;
  while (lending.id && !document.hidden && webcam.isLive) {
    const [now, thumbnail] = [performance.now(), takeThumbnail(video)];
    const change = shown ? measureChange(thumbnail, shown) : 1;
    if (change > 0) movedAt = now;
    if (change > MIN_MOVED_SHARE) webcam.hold(false);
    else if (now > movedAt + SETTLING_MS) webcam.hold(true);

    const jpeg = now < movedAt + LINGER_MS || now > frameDue ? webcam.takeJpeg() : null;
    if (jpeg || now > wordDue) {
      const answer = await send(jpeg ?? NOTHING);
      if (jpeg) [shown, frameDue] = [thumbnail, now + Math.max(MIN_IDLE_FRAME_MS, jpeg.size / IDLE_BYTES_A_MS)];
      wordDue = jpeg ? now : now + HEARTBEAT_MS;
      if (answer.settlings !== settlings) shown = null; // as if the phone had been moved
      [settlings, lending.trouble] = [answer.settlings, ""];
    }
    await pause(now + FRAME_MS - performance.now());
  }
}

/** @param {unknown} error */
async function explain(error) {
  if (error instanceof Trouble && error.status === 409) {
    setId(null, error.message);
    toast(error.message);
  } else if (error instanceof Trouble) {
    lending.trouble = error.message;
  } else if (!(error instanceof DOMException)) {
    throw error;
  } else if (error.name in REFUSALS) {
    await stopLending(REFUSALS[error.name]).catch(explain);
  } else {
    lending.trouble = "The camera will not start. Close any other app that is using it.";
  }
}

if (isSecureContext) {
  addEventListener("storage", ({ key }) => key === REMEMBERED_AS && (lending.id = recall(key, null)));
  // Of two windows side by side, only one may send.
  const filmAlone = () => navigator.locks.request(REMEMBERED_AS, { ifAvailable: true }, (lock) => lock && film());
  repeat(async () => lending.id && filmAlone().catch(explain), RETRY_MS);
}
