// @ts-check
// This device's own camera, as its browser gives it.

const SIZE = { width: { ideal: 1280 }, height: { ideal: 960 } };
const MAX_SIDE_PIXELS = 1280;
const JPEG_QUALITY = 0.8;

/** Android's manual focus sends the lens to a preset distance, so it is asked to focus once instead. */
const HELD = { whiteBalanceMode: "manual", focusMode: "single-shot" };
const AUTOMATIC = { whiteBalanceMode: "continuous", focusMode: "continuous" };

export class Webcam {
  #track;
  #video;
  #canvas = document.createElement("canvas");
  #isHeld = false;

  /**
   * Opens the plain back camera, and plays it in `video`. Throws the browser's DOMException.
   * @param {HTMLVideoElement} video
   */
  static async open(video) {
    let track = await openTrack({ facingMode: "environment" });
    const plain = await findPlainBackCamera(); // a page is told the names only once it has a camera
    if (plain && plain !== track.getSettings().deviceId) {
      track.stop();
      track = await openTrack({ deviceId: { exact: plain } });
    }
    const webcam = new Webcam(track, video);
    await video.play().catch(() => null); // `isLive` tells of a failure
    return webcam;
  }

  /**
   * @param {MediaStreamTrack} track
   * @param {HTMLVideoElement} video
   */
  constructor(track, video) {
    this.#track = track;
    this.#video = video;
    video.srcObject = new MediaStream([track]);
  }

  /** False once a call, a lock or another app has taken the camera. The video then goes on showing its last frame. */
  get isLive() {
    return this.#track.readyState === "live" && !this.#track.muted && !this.#video.paused;
  }

  /** `toBlob` would wait for the browser to be idle, which can take seconds. */
  takeJpeg() {
    const { videoWidth: width, videoHeight: height } = this.#video; // they change places when the phone is turned
    const scale = Math.min(1, MAX_SIDE_PIXELS / Math.max(width, height));
    const canvas = Object.assign(this.#canvas, { width: Math.round(scale * width), height: Math.round(scale * height) });
    canvas.getContext("2d")?.drawImage(this.#video, 0, 0, canvas.width, canvas.height);
    const text = atob(canvas.toDataURL("image/jpeg", JPEG_QUALITY).split(",")[1]);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    return new Blob([bytes], { type: "image/jpeg" });
  }

  /**
   * Holds the focus and the white balance as they are, or lets them go, as far as this camera can.
   * @param {boolean} held
   */
  hold(held) {
    if (held === this.#isHeld) return;
    this.#isHeld = held;
    const offered = /** @type {Record<string, string[] | undefined>} */ (this.#track.getCapabilities?.() ?? {});
    const modes = Object.entries(held ? HELD : AUTOMATIC).filter(([name, mode]) => offered[name]?.includes(mode));
    if (modes.length) this.#track.applyConstraints({ advanced: [Object.fromEntries(modes)] }).catch(() => null);
  }

  close() {
    this.#track.stop();
    this.#video.srcObject = null;
  }
}

/** @param {MediaTrackConstraints} which */
async function openTrack(which) {
  return (await navigator.mediaDevices.getUserMedia({ video: { ...which, ...SIZE } })).getVideoTracks()[0];
}

/**
 * An iPhone's usual camera changes lenses as a hand comes near. The plain one has the shortest name in any language,
 * as "Back Camera" is beside "Back Dual Wide Camera". Android's names differ in a number, and the lowest is the main one.
 */
async function findPlainBackCamera() {
  const devices = /** @type {InputDeviceInfo[]} */ (await navigator.mediaDevices.enumerateDevices());
  const backs = devices.filter((device) => device.getCapabilities?.().facingMode?.includes("environment"));
  return backs.sort((a, b) => a.label.length - b.label.length || a.label.localeCompare(b.label))[0]?.deviceId;
}
