// @ts-check
// Asking the table for something again and again.

const PICTURE_PATIENCE_MS = 8000;

/** @type {(ms: number) => Promise<void>} */
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Does a task again and again while the page is in sight, never twice at once.
 * @param {() => Promise<unknown>} task
 * @param {number} pauseMs
 */
export async function repeat(task, pauseMs) {
  for (;;) {
    if (!document.hidden) await task().catch(reportError);
    await pause(pauseMs);
  }
}

/**
 * Replaces an image with the table's newest, and keeps the old one on show until that has come.
 * @param {HTMLImageElement} image
 * @param {string} path
 * @returns {Promise<boolean>} whether the table had one to give
 */
export async function refreshPicture(image, path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(PICTURE_PATIENCE_MS) }).catch(() => null);
  const picture = response?.status === 200 && (await response.blob().catch(() => null));
  if (!picture) return false;
  const last = image.src;
  image.src = URL.createObjectURL(picture);
  await image.decode().catch(() => null);
  URL.revokeObjectURL(last);
  return true;
}
