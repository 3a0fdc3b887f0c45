import { get, post, request } from "./js/api.js";
import { byId, h, show } from "./js/dom.js";
import { ask, attempt } from "./js/overlays.js";

const POLL_MS = 500;
const UNCONFIRMED = "Look for it in your downloads. If your browser is holding it back, choose Keep there.";

const SET_ASIDE = "/api/backup/set-aside";
/** A table with many pictures takes minutes to set aside on a Pi. */
const PATIENCE = { patience: 3_600_000 };

const [save, saved, file, outcome] = ["save", "saved", "file", "outcome"].map(byId);
let mode = "add";

function say(words, tone = "", where = outcome) {
  where.className = `notice ${tone}`;
  show(where, words);
}

save.addEventListener("click", async () => {
  say("Making the backup…", "", saved);
  try {
    let latest;
    do {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      latest = await get("/api/backup/latest");
    } while (latest.serial === Number(save.dataset.serial));
    save.dataset.serial = latest.serial;
    const { matches, warnings, error } = latest;
    const words = error ?? [`Matches in the backup: ${matches}.`, ...warnings, UNCONFIRMED].join(" ");
    say(words, error ? "bad" : warnings.length ? "warn" : "", saved);
  } catch (trouble) {
    say(trouble.message, "bad", saved);
  }
});

async function restore(what, task) {
  const buttons = [...document.querySelectorAll("main button")];
  for (const button of buttons) button.disabled = true;
  say(`Restoring ${what}…`);
  try {
    const { summary, warnings } = await task();
    say(summary, warnings.length ? "warn" : "good");
  } catch (trouble) {
    say(trouble.message, "bad");
  }
  for (const button of buttons) button.disabled = false;
  await attempt(showSetAside);
}

async function showSetAside() {
  const entry = ({ name, made, bytes }) => {
    const when = new Date(made).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const bringBack = () => restore("what was set aside", () => post(`${SET_ASIDE}/${name}`, {}, PATIENCE));
    const discard = async () => {
      if (!(await ask("Delete it for good?", "Whatever only it holds is lost.", ["Delete it", true]))) return;
      await attempt(() => request("DELETE", `${SET_ASIDE}/${name}`).finally(showSetAside));
    };
    const buttons = [h("button", { onclick: bringBack }, "Bring it back"), h("button", { class: "danger", onclick: discard }, "Delete")];
    return [h("p", {}, `The table as it was on ${when} (${Math.ceil(bytes / 2 ** 20)} MB)`), h("div", { class: "choices" }, buttons)];
  };
  const kept = await get(SET_ASIDE);
  show(byId("set-aside"), kept.length > 0 && [h("h2", {}, "Set aside"), kept.map(entry)]);
}

for (const button of document.querySelectorAll("[data-mode]")) {
  button.addEventListener("click", () => (({ mode } = button.dataset), file.click()));
}

file.addEventListener("change", async () => {
  const [backup] = file.files;
  if (backup) await restore(backup.name, () => post(`/api/backup?mode=${mode}`, backup));
  file.value = "";
});

attempt(showSetAside);
