import { get, post } from "./js/api.js";
import { byId, show } from "./js/dom.js";

const POLL_MS = 500;

const [save, saved, choose, file, outcome] = ["save", "saved", "choose", "file", "outcome"].map(byId);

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
    const words = error ?? [`The backup is made. Matches: ${matches}.`, ...warnings].join(" ");
    say(words, error ? "bad" : warnings.length ? "warn" : "good", saved);
  } catch (trouble) {
    say(trouble.message, "bad", saved);
  }
});

choose.addEventListener("click", () => file.click());

file.addEventListener("change", async () => {
  const [backup] = file.files;
  if (!backup) return;
  choose.disabled = true;
  say(`Restoring ${backup.name}…`);
  try {
    const { summary, warnings } = await post("/api/backup", backup);
    say(summary, warnings.length ? "warn" : "good");
  } catch (trouble) {
    say(trouble.message, "bad");
  }
  choose.disabled = false;
  file.value = "";
});
