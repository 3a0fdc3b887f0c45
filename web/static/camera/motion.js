// @ts-check
// Whether anything has moved between two pictures, judged on the phone so that a still table costs no traffic.

const COLUMNS = 80;
const ROWS = 60;
/** Along a cell's side. Averaging them takes out the sensor's noise. */
const SAMPLES = 4;
/** Out of 255, in any one colour. A die covers several cells, and changes them by far more. */
const MIN_CHANGE = 14;

const canvas = Object.assign(document.createElement("canvas"), { width: COLUMNS * SAMPLES, height: ROWS * SAMPLES });
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));

/**
 * The mean red, green and blue of each cell of the picture.
 * @param {CanvasImageSource} picture
 */
export function takeThumbnail(picture) {
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
  const cells = new Float32Array(3 * COLUMNS * ROWS);
  for (let y = 0, pixel = 0; y < canvas.height; y++) {
    for (let x = 0; x < canvas.width; x++, pixel += 4) {
      const cell = 3 * (Math.floor(y / SAMPLES) * COLUMNS + Math.floor(x / SAMPLES));
      for (let colour = 0; colour < 3; colour++) cells[cell + colour] += data[pixel + colour] / SAMPLES ** 2;
    }
  }
  return cells;
}

/**
 * The share of the cells that differ. Exposure and white balance scale all cells alike, so their drift does not count.
 * @param {Float32Array} now
 * @param {Float32Array} before
 */
export function measureChange(now, before) {
  const gains = [0, 1, 2].map((colour) => sum(now, colour) / (sum(before, colour) || 1));
  let changed = 0;
  for (let cell = 0; cell < now.length; cell += 3) {
    const differs = (/** @type {number} */ gain, /** @type {number} */ colour) =>
      Math.abs(now[cell + colour] - gain * before[cell + colour]) > MIN_CHANGE;
    if (gains.some(differs)) changed += 1;
  }
  return changed / (COLUMNS * ROWS);
}

/** @type {(cells: Float32Array, colour: number) => number} */
function sum(cells, colour) {
  let total = 0;
  for (let at = colour; at < cells.length; at += 3) total += cells[at];
  return total;
}
