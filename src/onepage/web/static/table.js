// The table's page: which sheet and which tab it shows, and taking in pushes.

import { connect } from "./live.js";
import { morph, parsed } from "./morph.js";
import { follow } from "./panel.js";
import { drawn } from "./requests.js";
import { announce } from "./voice.js";

const log = document.getElementById("entries");
const all = (selector) => [...document.querySelectorAll(selector)];
let newest = log?.querySelector(".entry")?.id;
let wanted = document.querySelector("[data-shown]:not([data-stopgap])")?.dataset.sheet;

export function showTab(tab) {
  document.body.dataset.tab = tab;
  for (const button of all("button[data-tab]")) button.setAttribute("aria-current", button.dataset.tab === tab);
  log.scrollTop = 0;
}

/** A sheet that has not been pushed yet is shown when it comes. */
export function showSheet(id, { turn = false } = {}) {
  wanted = id;
  const sheet = pickSheet();
  if (!turn) return;
  showTab("sheet");
  sheet.querySelector("h2").focus({ preventScroll: true });
  sheet.scrollIntoView({ block: "nearest" });
}

function pickSheet() {
  const sheets = all("[data-sheet]");
  const having = (attribute) => sheets.find((each) => each.hasAttribute(attribute));
  const sheet = sheets.find((each) => each.dataset.sheet === wanted) ?? having("data-own") ?? sheets.at(-1);
  for (const each of sheets) each.toggleAttribute("data-shown", each === sheet);
  for (const button of all("[data-show]")) button.setAttribute("aria-current", button.dataset.show === sheet?.dataset.sheet);
  return sheet;
}

export async function showEarlier(button) {
  const page = parsed(await drawn("earlier", new URLSearchParams({ before: button.dataset.earlier })));
  const first = page.firstElementChild;
  if (!button.isConnected) return;
  button.parentElement.replaceWith(page);
  first.tabIndex = -1;
  first.focus();
  tellTimes();
}

function tellTimes() {
  for (const time of all("time:empty")) {
    const when = new Date(time.dateTime);
    const day = when.toDateString() === new Date().toDateString() ? {} : { day: "numeric", month: "short" };
    time.textContent = when.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" });
  }
}

function greetNewEntries() {
  const entries = all(".entry");
  const known = entries.findIndex((entry) => entry.id === newest);
  for (const entry of entries.slice(0, known < 0 ? 5 : known).reverse()) {
    announce(entry.dataset.said);
    entry.classList.add("fresh");
    setTimeout(() => entry.classList.remove("fresh"), 1200);
  }
  newest = entries[0]?.id;
}

function takeIn({ parts, entries }) {
  for (const html of entries) log.prepend(parsed(html).firstElementChild);
  for (const html of parts) {
    const fresh = parsed(html).firstElementChild;
    const old = document.getElementById(fresh.id);
    if (old) morph(old, fresh);
  }
  pickSheet();
  tellTimes();
  greetNewEntries();
  follow();
}

if (log) {
  pickSheet();
  tellTimes();
  connect(takeIn);
}
