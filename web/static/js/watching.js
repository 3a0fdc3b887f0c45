// @ts-check
// The camera's view of the board, for those who watch. The table sends none unless the players allow it.

const SHOWN_MS = 1000;
const WITHHELD_MS = 4000;

const view = /** @type {HTMLImageElement} */ (document.getElementById("camera-view"));

async function fetchPicture() {
  try {
    const response = await fetch("/watch/board.jpg", { signal: AbortSignal.timeout(WITHHELD_MS) });
    return response.status === 200 ? await response.blob() : null;
  } catch {
    return null; // the page already says when it is out of touch
  }
}

async function refresh() {
  const picture = document.hidden ? null : await fetchPicture();
  URL.revokeObjectURL(view.src);
  if (picture) view.src = URL.createObjectURL(picture);
  view.hidden = !picture;
  setTimeout(refresh, picture ? SHOWN_MS : WITHHELD_MS);
}

refresh();
