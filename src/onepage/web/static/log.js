// The log: its new entries, its earlier pages, and the part of it that a phone keeps docked above the tabs.

import { parsed } from "./morph.js";
import { drawn } from "./requests.js";
import { announce } from "./voice.js";

// For this long after someone's own roll, other people's entries do not push it out of the dock.
const HOLD = 15_000;
const log = document.getElementById("log");
const list = document.getElementById("entries");
let newest = list?.querySelector(".entry")?.id;
let own = null;

function dock(state) {
  log.dataset.dock = state;
  log.querySelector("[data-fold]")?.setAttribute("aria-expanded", state !== "folded");
}

export function fold() {
  if (own) own.until = 0;
  dock("folded");
}

export const toggleFold = () => (log.dataset.dock === "folded" ? dock("whole") : fold());

export const toNewest = () => list.scrollTo(0, 0);

/** The entry that this page's last action made. It may be pushed before or after the reply names it. */
export function claim(id) {
  list.querySelector("[data-mine]")?.removeAttribute("data-mine");
  own = { id: `entry${id}`, until: Date.now() + HOLD };
  arrange();
}

function arrange() {
  const [mine, first] = [document.getElementById(own?.id), list.firstElementChild];
  const rolled = mine?.matches(":not(.struck):has(.result)");
  if (rolled && !mine.hasAttribute("data-mine")) toNewest();
  mine?.toggleAttribute("data-mine", true);
  dock(rolled && mine !== first && Date.now() < own.until && !first.querySelector(".offer") ? "holding" : "whole");
}

export function add(html) {
  list.prepend(parsed(html).firstElementChild);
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

export function tellTimes() {
  for (const time of list.querySelectorAll("time:empty")) {
    const when = new Date(time.dateTime);
    const day = when.toDateString() === new Date().toDateString() ? {} : { day: "numeric", month: "short" };
    time.textContent = when.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit" });
  }
}

export function greetNewEntries() {
  const entries = [...list.querySelectorAll(".entry")];
  if (entries[0]?.id === newest) return;
  const known = entries.findIndex((entry) => entry.id === newest);
  for (const entry of entries.slice(0, known < 0 ? 5 : known).reverse()) {
    announce(entry.dataset.said);
    entry.classList.add("fresh");
    setTimeout(() => entry.classList.remove("fresh"), 1200);
  }
  newest = entries[0]?.id;
  arrange();
}
