// A review on the table's own page: the viewer, and all that needs the server.

import { get, request, Trouble } from "../js/api.js";
import { byId, h, show } from "../js/dom.js";
import { keepForm } from "../js/drafts.js";
import { ask, attempt, sheet, toast } from "../js/overlays.js";
import { startMatch } from "../js/start.js";
import { deleteMatch, eraseMatch } from "./deleting.js";
import { pause, swap } from "./swap.js";
import { Viewer } from "./viewer.js";

const POLL_MS = 400;
const RETRY_MS = 3000;

const { id, game } = byId("head").dataset;
const path = `/library/${id}`;
const { Diagram } = await import(`./diagrams/${game}.js`);
const viewer = new Viewer(Diagram, (state) => (byId("play-on").disabled = Boolean(state.winner)));

async function refresh() {
  await swap(path, ["head", "summary", "findings", "menu"]);
  viewer.load();
}

async function awaitFindings() {
  while (byId("pending")) {
    try {
      const { progress, done } = await get(`${path}/progress`);
      byId("pending")?.control.setAttribute("value", progress);
      if (done) await refresh();
      await pause(POLL_MS);
    } catch (error) {
      if (!(error instanceof Trouble)) throw error;
      await pause(RETRY_MS);
    }
  }
}

const amend = (changes) => request("PATCH", path, changes);

const acts = {
  menu: () => sheet("This match", byId("menu").content.cloneNode(true)),

  resume: () => startMatch(`/api/matches/${id}/resume`),

  rematch: () => startMatch(`/api/matches/${id}/rematch`),

  async playOn() {
    const text = "A new match starts from this moment, and this one stays as it is. Set the table out as the diagram shows.";
    const moment = { depth: viewer.depth, revision: viewer.revision };
    if (await ask("Play on from here?", text, ["Start the new match", true])) await startMatch(`${path}/play-on`, moment);
  },

  link() {
    const address = h("input", { readonly: true, value: location.origin + path + viewer.hash, onfocus: () => address.select() });
    const copy = () => {
      address.select();
      // The newer clipboard API is only for HTTPS, which a table does not have.
      toast(document.execCommand("copy") ? "Copied." : "Press and hold the link to copy it.");
    };
    const hint = h("small", {}, "It opens on any phone that has joined this table.");
    const field = h("label", { class: "field" }, "Address", address, hint);
    sheet("Link to here", field, h("button", { class: "primary", onclick: copy }, "Copy"));
  },

  edit() {
    let { dataset } = byId("head");
    const title = h("input", { name: "title", value: dataset.title, maxlength: 200, placeholder: "Leave empty for the players' names" });
    const note = h("textarea", { name: "note", rows: 5, maxlength: 2000 }, dataset.note);
    const clash = h("p", { class: "notice warn typed", role: "alert", hidden: true });
    const fields = Object.entries({ title, note });
    const edited = () => fields.filter(([name, field]) => field.value !== dataset[name]);
    const save = async () => {
      const changes = Object.fromEntries(edited().map(([name, field]) => [name, field.value]));
      try {
        await amend({ ...changes, seen: { title: dataset.titleRevision, note: dataset.noteRevision } });
      } catch (error) {
        if (error.status !== 409) throw error;
        await refresh();
        const latest = byId("head").dataset;
        const clashing = Object.keys(changes).filter((name) => latest[name] !== dataset[name]);
        for (const [name, field] of fields) if (!(name in changes)) field.value = latest[name];
        dataset = latest;
        const theirs = clashing.map((name) => `The other phone has changed the ${name} to “${latest[name]}”.`);
        return show(clash, `${theirs.join(" ")} Add what you want of it, and save again.`);
      }
      await refresh();
      dialog.close();
    };
    const form = h(
      "form",
      { class: "stack", onsubmit: (event) => (event.preventDefault(), attempt(save)) },
      h("label", { class: "field" }, "Title", title),
      h("label", { class: "field" }, "Note", note),
      clash,
      h("button", { class: "primary" }, "Save"),
    );
    const dropDraft = keepForm(`notes ${id}`, form);
    const dialog = sheet("Rename or note", form);
    dialog.addEventListener("close", dropDraft);
  },

  delete: () => deleteMatch(id),

  erase: () => eraseMatch(id),

  async restore() {
    await amend({ deleted: false });
    await refresh();
  },
};

let acting = false;
document.addEventListener("click", async ({ target }) => {
  const act = target.closest("[data-act]")?.dataset.act;
  if (!act || acting) return; // a doubled tap must not start two matches
  target.closest("dialog")?.close();
  acting = true;
  await attempt(acts[act]).finally(() => (acting = false));
});

awaitFindings();
