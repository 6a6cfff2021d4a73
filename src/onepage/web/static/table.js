// The table's page: which sheet and which tab it shows, and taking in pushes.

import { keepFocus } from "./focus.js";
import { connect } from "./live.js";
import * as log from "./log.js";
import { morph, parsed, setChildren } from "./morph.js";
import { follow } from "./panel.js";

const SMALLEST_ZOOM = 0.55;
const roomy = matchMedia("(width >= 60rem)");
const title = document.title;
const all = (selector) => [...document.querySelectorAll(selector)];
let wanted = document.querySelector("[data-shown]:not([data-stopgap]), [data-sheet][data-own]")?.dataset.sheet;

function turnTo(tab) {
  document.body.dataset.tab = tab;
  for (const button of all("button[data-tab]")) button.setAttribute("aria-current", button.dataset.tab === tab);
  for (const pane of all(".desk, .centre")) pane.scrollTo(0, 0);
  log.fold();
}

/** The Sheet tab leads back to one's own, after a look at someone else's. */
export function showTab(tab) {
  if (tab === "sheet" && !document.querySelector("[data-shown][data-own]")) showSheet(null);
  turnTo(tab);
  log.toNewest();
}

/** A sheet that has not been pushed yet is shown when it comes. */
export function showSheet(id, { turn = false } = {}) {
  wanted = id;
  const sheet = pickSheet();
  if (!turn) return;
  turnTo("sheet");
  const heading = sheet.querySelector("h2");
  heading.focus({ preventScroll: true });
  heading.scrollIntoView({ block: "nearest" });
}

function pickSheet() {
  const sheets = all("[data-sheet]");
  const having = (attribute) => sheets.find((each) => each.hasAttribute(attribute));
  const sheet = sheets.find((each) => each.dataset.sheet === wanted) ?? having("data-own") ?? sheets.at(-1);
  for (const each of sheets) each.toggleAttribute("data-shown", each === sheet);
  for (const button of all("[data-show]")) button.setAttribute("aria-current", button.dataset.show === sheet?.dataset.sheet);
  return sheet;
}

/** Nobody scrolls a television, so its party shrinks until it fits. */
function fitTelevision() {
  const desk = document.querySelector(".watcher .desk");
  for (let zoom = 1; desk && zoom > SMALLEST_ZOOM; zoom -= 0.04) {
    for (const part of desk.children) part.style.zoom = zoom;
    if (!roomy.matches || desk.scrollHeight <= desk.clientHeight) return;
  }
}

function refresh() {
  pickSheet();
  fitTelevision();
  log.tellTimes();
  // A player who is looking at another tab still sees that the table is waiting for them.
  document.title = document.querySelector(".call.yours") ? `Your roll! ${title}` : title;
}

function takeIn({ parts, lists, entries }) {
  for (const html of entries) log.add(html);
  const arrivals = {};
  for (const html of parts) {
    const fresh = parsed(html).firstElementChild;
    const old = document.getElementById(fresh.id);
    if (old) morph(old, fresh);
    else arrivals[fresh.id] = fresh;
  }
  const find = (id) => document.getElementById(id) ?? arrivals[id];
  const children = Object.entries(lists).map(([id, ids]) => [find(id), ids.map(find)]);
  for (const [list, wanted] of children) if (list) setChildren(list, wanted);
  refresh();
  log.greetNewEntries();
  follow();
  keepFocus();
  document.dispatchEvent(new Event("pushed"));
}

if (document.body.classList.contains("table")) {
  refresh();
  addEventListener("resize", fitTelevision);
  connect(takeIn);
}
