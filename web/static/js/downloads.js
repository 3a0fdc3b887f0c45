// @ts-check
// Over plain HTTP, Chrome holds back a zip, a PDF or a page until the user chooses Keep. No script can tell that it has.

import { toast } from "./overlays.js";

const NEVER_HELD = /\.(json|csv)$/;

document.addEventListener("click", ({ target }) => {
  const link = target instanceof Element && target.closest('a[download], a[href*=".pdf"]');
  if (isSecureContext || !(link instanceof HTMLAnchorElement) || NEVER_HELD.test(link.download || link.pathname)) return;
  toast("If your browser says that this file cannot be downloaded securely, choose Keep.");
});
