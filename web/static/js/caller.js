// @ts-check
// Speaks the table's calls in the browser's own voice. Nothing queues: newer words replace those not yet said.

/** @typedef {{ revision: number, calls: string[], last_die: { call: string, revision: number } | null }} Called */

/** A die's verdict is heard out for at most this long before what follows it. */
const MAX_VERDICT_MS = 2500;
const RATE = 1.1;

export const canSpeak = "speechSynthesis" in window;

export class Caller {
  /** @type {Called | undefined} */
  #before;
  /** @type {SpeechSynthesisUtterance | undefined} The verdict that is being said. */
  #verdict;
  /** What is to be said after it. */
  #waiting = "";

  /**
   * Says what is new since the last time. The first time, that is what is awaited.
   * @param {Called} match
   */
  call(match) {
    const before = this.#before;
    this.#before = match;
    const die = before && match.last_die && match.last_die.revision > before.revision ? match.last_die : null;
    const news = match.calls.filter((words) => die || !before?.calls.includes(words)).join(" ");
    if (!die && !news) return;
    this.#waiting = news;
    if (die) this.#sayVerdict(die.call);
    else if (!this.#verdict) this.#sayWaiting();
  }

  hush() {
    this.#before = this.#verdict = undefined;
    speechSynthesis.cancel();
  }

  /** @param {string} words */
  #sayVerdict(words) {
    const verdict = (this.#verdict = utterance(words));
    const over = () => this.#verdict === verdict && this.#sayWaiting();
    verdict.onend = verdict.onerror = over;
    setTimeout(over, MAX_VERDICT_MS);
    interruptWith(verdict);
  }

  #sayWaiting() {
    this.#verdict = undefined;
    if (this.#waiting) interruptWith(utterance(this.#waiting));
  }
}

/** @param {string} words */
const utterance = (words) => Object.assign(new SpeechSynthesisUtterance(words), { lang: "en", rate: RATE });

/** @param {SpeechSynthesisUtterance} next */
function interruptWith(next) {
  speechSynthesis.cancel();
  speechSynthesis.speak(next);
}

/** @type {HTMLVideoElement | undefined} */
let video;

/**
 * Keeps the screen on, since a sleeping phone says nothing. Call it from a tap.
 * The Wake Lock API needs HTTPS, but no phone sleeps while a video plays with its sound on: this one is black and silent.
 * @param {boolean} awake
 */
export function keepAwake(awake) {
  if (!awake) return video?.pause();
  const playing = (video ??= Object.assign(document.createElement("video"), { src: "/static/awake.mp4" }));
  playing.playsInline = true;
  // Safari lets the screen sleep under a video that loops, so this one is wound back before it ends.
  playing.ontimeupdate = () => playing.currentTime > playing.duration / 2 && (playing.currentTime = 0);
  playing.play().catch(() => {}); // refused until the page is tapped, when it is tried again
}
