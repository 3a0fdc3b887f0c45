// The list of matches and the standings: searching as one types, importing, and bringing a match back.

import { post, request, Trouble } from "../js/api.js";
import { byId, h } from "../js/dom.js";
import { attempt, sheet, toast } from "../js/overlays.js";
import { deleteMatch, eraseMatch } from "./deleting.js";
import { swap } from "./swap.js";

const TYPING_MS = 150;
let typing, searching;

function search() {
  const terms = [...new FormData(byId("search"))].filter(([, value]) => value);
  history.replaceState(null, "", terms.length ? `?${new URLSearchParams(terms)}` : location.pathname);
  searching?.abort();
  searching = new AbortController();
  return attempt(() => swap(location.href, ["found"], searching.signal));
}

async function importRecords(files) {
  const outcomes = [];
  for (const file of files) {
    toast(`Importing ${file.name}…`);
    try {
      outcomes.push({ file, ...(await post("/library", file)) });
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      outcomes.push({ file, error: error.message });
    }
  }
  byId("toasts").replaceChildren();
  const isAdded = (outcome) => outcome.new || outcome.brought_back || outcome.caught_up || outcome.kept_both;
  const isPlain = (outcome) => outcome.new && !outcome.ignored && !outcome.kept_both;
  if (outcomes.length === 1 && isPlain(outcomes[0])) return location.assign(`/library/${outcomes[0].id}`);
  const added = outcomes.filter(isAdded).length;
  const line = (outcome) => {
    const { file, id, error, ignored } = outcome;
    const here = outcome.caught_up ? "the library's match has caught up with it." : "it is in the library already.";
    const known = outcome.brought_back ? "it had been deleted, and is back." : here;
    const both = outcome.kept_both && ` Both versions are kept of ${outcome.kept_both.join(" and ")}.`;
    const why = error ?? h("a", { href: `/library/${id}` }, outcome.new ? "it is imported." : known);
    const keys = ignored && ` These keys of its set-up are ignored: ${ignored.join(", ")}.`;
    return h("p", { class: error ? "notice bad" : "notice" }, h("b", {}, file.name), ": ", why, both, keys);
  };
  const title = added ? `Imported ${added} of ${outcomes.length}` : "Nothing was imported";
  const dialog = sheet(title, outcomes.filter((outcome) => !isPlain(outcome)).map(line));
  if (added) dialog.addEventListener("close", () => location.assign("/library"));
}

async function recover(id) {
  location.assign(`/library/${(await post(`/library/${id}/recover`, {}, { patience: 60000 })).id}`);
}

async function restore(id) {
  await request("PATCH", `/library/${id}`, { deleted: false });
  location.reload();
}

byId("search")?.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(search, TYPING_MS);
});
byId("search")?.addEventListener("submit", (event) => {
  event.preventDefault();
  event.target.q.blur(); // puts a phone's keyboard away
});
byId("import").addEventListener("click", () => byId("records").click());
byId("records").addEventListener("change", ({ target }) => {
  const files = [...target.files];
  target.value = "";
  if (files.length) importRecords(files);
});
document.addEventListener("click", ({ target }) => {
  for (const [name, act] of Object.entries({ restore, recover, delete: deleteMatch, erase: eraseMatch })) {
    if (target.dataset[name]) attempt(() => act(target.dataset[name]));
  }
});

attempt(async () => {
  while ("counting" in byId("found").dataset) await swap(location.href, ["found"]);
});
