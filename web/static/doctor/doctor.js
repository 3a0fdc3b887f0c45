// The doctor's findings, each with what to do about it.

import { get, post } from "../js/api.js";
import { byId, h, show } from "../js/dom.js";
import { attempt, toast } from "../js/overlays.js";
import { COLOURS } from "../js/sides.js";
import { testButtons } from "./buttons.js";

const VERDICTS = { ok: ["Fine", "good"], note: ["Worth a look", "warn"], fault: ["Fault", "bad"] };
const ACTIONS = {
  Display: { "Drive it as an SSD1306": () => setChip("ssd1306"), "Drive it as an SH1106": () => setChip("sh1106") },
  Buttons: { "Test the buttons": testButtons },
  Buzzer: { "Sound the buzzer": soundBuzzer },
};

async function setChip(chip) {
  if (await attempt(() => post(`/doctor/chip/${chip}`))) check();
}

async function soundBuzzer() {
  if (await attempt(() => post("/doctor/buzzer"))) toast("It should be playing four notes now.");
}

/** Whatever stands between backticks is to be typed. */
const withCode = (text) => text.split("`").map((piece, index) => (index % 2 ? h("code", {}, piece) : piece));

function item({ part, verdict, found, remedy }) {
  const [word, tone] = VERDICTS[verdict];
  return h(
    "li",
    { class: "stack", "data-part": part },
    h("div", { class: "row spread" }, h("h2", {}, part), h("span", { class: `chit ${tone}` }, word)),
    h("p", {}, found),
    remedy && h("p", { class: verdict === "ok" ? "small muted" : `small notice ${tone}` }, withCode(remedy)),
    Object.entries(ACTIONS[part] ?? {}).map(([label, onclick]) => h("button", { onclick }, label)),
  );
}

function summarise(text, tone) {
  Object.assign(byId("summary"), { textContent: text, className: `notice ${tone}` });
}

async function check() {
  summarise("Checking…", "");
  let findings;
  try {
    findings = await get(`/doctor/findings?now=${Math.round(Date.now() / 1000)}`, { patience: 20000 });
  } catch (error) {
    return summarise(error.message, "bad");
  }
  const those = (verdict) => findings.filter((each) => each.verdict === verdict);
  const parts = (verdict) => those(verdict).map((each) => each.part);
  show(byId("findings"), findings.filter((each) => each.verdict !== "skipped").map(item));
  const reasons = those("skipped").map(({ part, found }) => h("p", {}, h("b", {}, part), ": ", found));
  show(byId("skipped"), reasons.length > 0 && [h("summary", {}, "What was not checked"), reasons]);
  if (parts("fault").length) summarise(`To mend: ${parts("fault").join(", ")}.`, "bad");
  else if (parts("note").length) summarise(`Worth a look: ${parts("note").join(", ")}.`, "warn");
  else summarise("Nothing is wrong.", "good");
}

for (const select of document.querySelectorAll("select")) {
  select.append(...Object.keys(COLOURS).map((name) => h("option", { selected: name === select.dataset.first }, name)));
}
byId("again").addEventListener("click", check);
check();
