// @ts-check
// "Copy for my blog": the battle report as plain HTML on the clipboard, which a blog's editor takes with its pictures.

import { h } from "../js/dom.js";

/** A blog cannot reach the table, so the pictures travel within the text. Blogger leaves them there, so they are small. */
const MAX_PICTURE_PIXELS = 800;
const JPEG_QUALITY = 0.75;
const KEPT_ATTRIBUTES = ["src", "alt", "width", "height", "scope"];
const LEFT_OUT = "h1, .editing, details, .mark";
const WRAPPERS = "header, section, div, bdi";

/**
 * Gives whether the browser allowed it. A page on plain HTTP has no `navigator.clipboard`, but may answer a copy.
 * @param {HTMLElement} article
 */
export function copyForBlog(article) {
  const html = asPost(article);
  /** @param {ClipboardEvent} event The plain text is the markup too, for an editor's HTML view. */
  function oncopy(event) {
    for (const type of ["text/html", "text/plain"]) event.clipboardData?.setData(type, html);
    event.preventDefault();
  }
  document.addEventListener("copy", oncopy);
  getSelection()?.selectAllChildren(/** @type {Element} */ (article.querySelector("h1"))); // or Safari has nothing to copy
  const isCopied = document.execCommand("copy");
  getSelection()?.removeAllRanges();
  document.removeEventListener("copy", oncopy);
  return isCopied;
}

/**
 * The title is left out, since a post has a box of its own for that.
 * @param {HTMLElement} article
 */
function asPost(article) {
  const post = /** @type {HTMLElement} */ (article.cloneNode(true));
  const pictures = article.querySelectorAll("img");
  post.querySelectorAll("img").forEach((image, index) => (image.src = shrunk(pictures[index])));
  for (const each of post.querySelectorAll(LEFT_OUT)) each.remove();
  for (const each of post.querySelectorAll(".typed")) {
    each.replaceChildren(...(each.textContent ?? "").split("\n").flatMap((line) => [h("br"), line]).slice(1));
  }
  for (const caption of post.querySelectorAll("caption")) {
    caption.parentElement?.before(h("h3", {}, caption.textContent?.trim()));
    caption.remove();
  }
  for (const each of post.querySelectorAll(WRAPPERS)) each.replaceWith(...each.childNodes);
  for (const each of post.querySelectorAll("*")) {
    for (const name of each.getAttributeNames()) if (!KEPT_ATTRIBUTES.includes(name)) each.removeAttribute(name);
  }
  for (const image of post.querySelectorAll("img")) image.style.maxWidth = "100%";
  return [...post.children].map((block) => block.outerHTML).join("\n");
}

/** @param {HTMLImageElement} image */
function shrunk(image) {
  const { naturalWidth, naturalHeight } = image;
  const scale = Math.min(1, MAX_PICTURE_PIXELS / Math.max(naturalWidth, naturalHeight));
  if (!naturalWidth) return image.src;
  const canvas = h("canvas", { width: Math.round(naturalWidth * scale), height: Math.round(naturalHeight * scale) });
  const context = Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" });
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  const jpeg = canvas.toDataURL("image/jpeg", JPEG_QUALITY);
  return jpeg.length < image.src.length ? jpeg : image.src;
}
