// Live results: fetch the same page for the form's values, and swap in its [data-live] parts.

import { all, byId, messageOf, on, parse, pause, queryOf } from "./dom.js";

const PATIENCE = 800;
const SLOW = 8_000;
const WAITING = "The server is working for other people. Your turn will come by itself.";

let wanted = null;
let running = null;
let openStep = null;
let shownSearch = location.search;
let pressed = Promise.resolve();

const urlOf = (form, extra = "") => `${form.action}?${queryOf(form)}${extra}`;

function sayStale(message) {
  byId("stale").hidden = !message;
  byId("stale").firstChild.textContent = message;
}

function sayWorking(message) {
  Object.assign(byId("working"), { hidden: !message, textContent: message });
}

// A busy server answers 202, with the address to ask again.
async function fetchInTurn(url, signal) {
  for (;;) {
    const response = await fetch(url, { signal, headers: { "X-Live": "yes" } });
    if (response.status !== 202) return response;
    sayWorking(WAITING);
    url = response.headers.get("Refresh").split("url=")[1];
    await pause(200);
  }
}

// Requests go one at a time and only the newest waits, so a late reply cannot overwrite a newer one.
// Those with the same `step` make one entry for the Back button. While `isTyping`, a first error waits.
async function show(url, request = {}) {
  wanted = { url, ...request };
  byId("main").ariaBusy = "true";
  if (running) return void setTimeout((stalled) => stalled.abort(), PATIENCE, running);
  const stopProgress = followProgress();
  while (wanted) {
    const { url, step, isTyping, isLast } = wanted;
    [wanted, running] = [null, new AbortController()];
    const slow = setTimeout(() => byId("working").hidden && sayStale("The server is taking a long time."), SLOW);
    const page = parse(await fetchInTurn(url, running.signal).then((response) => response.text()).catch(() => ""));
    clearTimeout(slow);
    sayWorking("");
    await pressed; // a swap between a press and its release would swallow the click
    if (page.getElementById("check")) location.assign(url);
    else if (!page.getElementById("figures")) wanted || sayStale(messageOf(page) ?? "The server did not answer.");
    else if (!(isTyping && page.querySelector(".problem") && !document.querySelector(".problem"))) swapIn(page, url, step, isLast);
  }
  stopProgress();
  running = null;
}

function swapIn(page, url, step, isLast) {
  const place = placeNow();
  page.querySelector("[autofocus]")?.removeAttribute("autofocus");
  for (const part of all("[data-live]")) {
    const fresh = page.getElementById(part.id);
    // Without figures, the boxes of the headlines keep their size, so that the form stays where it is.
    if (part.id === "headlines" && !fresh.children.length) all("dd", part).forEach((one) => (one.textContent = "–"));
    else part.replaceChildren(...(fresh?.childNodes ?? []));
  }
  for (const input of all("input[aria-invalid]")) input.ariaInvalid = page.getElementById(input.id)?.ariaInvalid ?? "false";
  const [slider, fresh] = [byId("slider"), page.getElementById("slider")];
  if (!wanted && slider && fresh) {
    for (const name of ["max", "data-stops", "data-direction", "aria-valuetext"]) slider.setAttribute(name, fresh.getAttribute(name));
    if (step !== slider) slider.value = fresh.value;
    byId("threshold").placeholder = page.getElementById("threshold").placeholder;
  }
  if (!wanted && byId("lost-rule")) all('#options [name="threshold"]', page).forEach((one, place) => (all('#options [name="threshold"]')[place].value = one.value));
  if (!wanted) byId("main").ariaBusy = "false";
  sayStale("");
  document.title = page.title;
  const address = (!page.querySelector(".problem") && page.getElementById("figures").dataset.url) || url;
  const isSameStep = (step && step === openStep) || new URL(address, location).href === location.href;
  history[isSameStep ? "replaceState" : "pushState"](place, "", address);
  [openStep, shownSearch] = [isLast ? null : step, location.search];
  returnTo(place);
}

function followProgress() {
  const box = byId("bootstrap-progress");
  if (!byId("bootstrap")?.checked) return () => {};
  const poll = setInterval(async () => {
    box.hidden = false;
    const { share } = await fetch(byId("options").dataset.progress).then((response) => response.json()).catch(() => ({}));
    if (share) box.querySelector("progress").value = share;
  }, 250);
  return () => (clearInterval(poll), (box.hidden = true));
}

// The reader's place survives an update, a reload and Back.

const placeNow = () => ({
  open: Object.fromEntries(all("details[id]").map((one) => [one.id, one.open])),
  focus: document.activeElement.id,
  top: scrollY,
});

function returnTo(place) {
  for (const [id, open] of Object.entries(place.open)) byId(id) && (byId(id).open = open || !!byId(id).querySelector('[aria-invalid="true"]'));
  if (document.activeElement === document.body) byId(place.focus)?.focus({ preventScroll: true });
  scrollTo(0, place.top);
}

let noting;
function notePlace() {
  clearTimeout(noting);
  if (location.search === shownSearch) history.replaceState(placeNow(), "");
}

if (history.state?.open && !location.hash) returnTo(history.state);
for (const type of ["scroll", "toggle", "focusin"]) addEventListener(type, () => (clearTimeout(noting), (noting = setTimeout(notePlace, 150))), true);
for (const type of ["click", "submit"]) addEventListener(type, notePlace, true);
addEventListener("popstate", () => location.search === shownSearch || location.reload());
addEventListener("pageshow", (event) => event.persisted && byId("options") && location.reload());
addEventListener("pointerdown", (event) => {
  if (event.target.id === "slider") return void (openStep = null);
  pressed = new Promise((resolve) => ["pointerup", "pointercancel"].forEach((type) => addEventListener(type, resolve, { once: true }))).then(() => pause(0));
});

// The form.

const isAsTyped = (input) => input.form?.matches("[data-as-typed]");
on("input", "input, select", (input) => {
  if (input.form) input.form.isEdited = true;
  if (isAsTyped(input)) show(urlOf(input.form), { step: input.form, isTyping: input.tagName === "INPUT" });
});
on("focusout", "input", (input) => isAsTyped(input) && byId("main").ariaBusy === "true" && show(urlOf(input.form), { step: input.form }));
on("input", "#bands", () => all('[name="cut"]').forEach((cut) => (cut.value = "")));
on("input", '[name="cut"]', () => (byId("bands").value = ""));
on("click", "#stale button", () => show(urlOf(byId("options"))));

// A first tap selects a box's contents, so that typing replaces them.
on("pointerdown", "[data-as-typed] input, #threshold", (input) => (input.isFirstTap = input !== document.activeElement));
on("click", "[data-as-typed] input, #threshold", (input) => input.isFirstTap && input.select());

async function download(url) {
  const slow = setTimeout(sayWorking, 600, "Preparing your report…");
  const response = await fetchInTurn(url).catch(() => null);
  clearTimeout(slow);
  if (!response?.ok) return sayWorking(messageOf(parse((await response?.text()) ?? "")) ?? "The server did not answer. Try again.");
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(await response.blob()),
    download: response.headers.get("Content-Disposition").split("filename=")[1],
  });
  sayWorking("");
  link.click();
  setTimeout(URL.revokeObjectURL, 60_000, link.href);
}

on("submit", "#options", (form, event) => {
  const { submitter } = event;
  if (submitter?.name) return; // it sets other fields, so the whole page is loaded
  const isDownload = submitter?.hasAttribute("formaction");
  const changesForm = !isDownload && !form.matches("[data-as-typed]") && (submitter?.closest("#settings") || !byId("figures").dataset.url);
  if (changesForm) return;
  // A download sends the form as it stands, and the figures catch up with it.
  if (!isDownload || form.isEdited) show(urlOf(form), { step: form, isLast: true });
  if (isDownload && !/\.(pdf|docx|png)$/.test(submitter.formAction)) return;
  event.preventDefault();
  if (isDownload) download(`${submitter.formAction}?${queryOf(form)}`);
});

function follow(url, score) {
  const query = queryOf(byId("options"));
  if (score) query.set("score", score);
  return `${url.split("?")[0]}?${query}`;
}

for (const type of ["click", "auxclick", "contextmenu"]) {
  on(type, "a[data-follows]", (link) => byId("options").isEdited && (link.href = follow(link.href, link.dataset.score)));
}
on("submit", "form[data-follows]", (form) => byId("options") && (form.action = follow(form.action)));

// The threshold.

function applyThreshold(threshold, step) {
  byId("threshold").value = threshold;
  byId("options").isEdited = true;
  show(urlOf(byId("options")), { step });
}

const stops = () => byId("slider").dataset.stops.split(" ");
const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

on("input", "#slider", (slider) => applyThreshold(stops()[slider.value], slider));

on("click", "a.apply, tr:has(a.apply)", (element, event) => {
  if (!isPlainClick(event) || String(getSelection()).length > 30) return;
  event.preventDefault();
  applyThreshold((element.querySelector("a.apply") ?? element).dataset.threshold);
});

on("click", ".pager a", (link, event) => {
  if (!isPlainClick(event)) return;
  event.preventDefault();
  show(urlOf(byId("options"), `&page=${new URL(link.href).searchParams.get("page")}`));
});

on("click", "[data-stops] > svg", (svg, event) => {
  const [xs, ys] = JSON.parse(svg.parentElement.dataset.stops);
  const click = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  const distances = xs.map((x, index) => Math.hypot(x - click.x, ys ? ys[index] - click.y : 0));
  const strictestFirst = byId("slider").dataset.direction === "higher" ? stops().reverse() : stops();
  applyThreshold(strictestFirst[distances.indexOf(Math.min(...distances))]);
});
