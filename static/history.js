// The address bar and the Back button, and the reader's place on the page, which survives an update, a reload and Back.
import { all, byId } from "./dom.js";

const SETTLE_MILLISECONDS = 150;
let shownSearch = new URL(performance.getEntriesByType("navigation")[0].name).search;
let openStep = null;
let noting;

export function placeNow() {
  const open = Object.fromEntries(all("details[id]").map((section) => [section.id, section.open]));
  return { open, focus: document.activeElement.id, top: scrollY };
}

export function returnTo(place) {
  for (const [id, wasOpen] of Object.entries(place.open)) {
    const section = byId(id);
    if (section) section.open = wasOpen || section.querySelector('[aria-invalid="true"]') !== null;
  }
  if (document.activeElement === document.body) byId(place.focus)?.focus({ preventScroll: true });
  scrollTo(0, place.top);
}

// Changes with the same `step`, such as one drag of the slider, make one entry for the Back button.
export function record(url, step) {
  const isSameEntry = (step && step === openStep) || new URL(url, location).href === location.href;
  if (isSameEntry) history.replaceState(placeNow(), "", url);
  else history.pushState(placeNow(), "", url);
  openStep = step;
  shownSearch = location.search;
}

export function endStep() {
  openStep = null;
}

function notePlace() {
  clearTimeout(noting);
  if (location.search === shownSearch) history.replaceState(placeNow(), "");
}

function notePlaceSoon() {
  clearTimeout(noting);
  noting = setTimeout(notePlace, SETTLE_MILLISECONDS);
}

if (history.state?.open && !location.hash) returnTo(history.state);
for (const type of ["scroll", "toggle", "focusin"]) addEventListener(type, notePlaceSoon, true);
for (const type of ["click", "submit"]) addEventListener(type, notePlace, true);

// Going back loads that address afresh, so that the form and the figures both belong to it.
function reloadIfElsewhere() {
  if (location.search !== shownSearch) location.reload();
}
addEventListener("popstate", reloadIfElsewhere);
reloadIfElsewhere(); // Back may have been pressed again before this script was loaded
addEventListener("pageshow", (event) => {
  if (event.persisted && byId("options")) location.reload();
});
