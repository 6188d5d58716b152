// Live results: fetch the same page for the form as it stands, and swap in its [data-live] parts.
import { all, byId, messageOf, parse, pause, urlOf } from "./dom.js";
import { endStep, placeNow, record, returnTo } from "./history.js";
import { fetchInTurn, sayStale, sayWorking, stopSayingWaiting } from "./server.js";

const PATIENCE_MILLISECONDS = 800; // with a request that a newer one is waiting behind
const SLOW_MILLISECONDS = 8_000;
const PROGRESS_MILLISECONDS = 250;
const SLIDER_ATTRIBUTES = ["max", "data-stops", "data-direction", "aria-valuetext"];

let waiting = null;
let running = null;
let wasTypingLast = false;
let pointerReleased = Promise.resolve();

export const mayHoldBackAnError = () => wasTypingLast && byId("main").ariaBusy === "true";

// Requests go one at a time and only the newest waits, so a late reply cannot overwrite a newer one.
// `step` groups updates for the Back button, and `isLast` ends the group. While `isTyping`, a first error is held back.
export async function update({ step, isLast, isTyping, tablePage } = {}) {
  const form = byId("options");
  const url = urlOf(form) + (tablePage ? `&page=${tablePage}` : "");
  const sentValues = new Map([...form.elements].map((control) => [control, control.value]));
  waiting = { url, step, isLast, isTyping, sentValues };
  wasTypingLast = Boolean(isTyping);
  if (!running) sayWorking(""); // it was about the form as it stood before
  byId("main").ariaBusy = "true";
  if (running) {
    const stalled = running;
    setTimeout(() => stalled.abort(), PATIENCE_MILLISECONDS);
    return;
  }
  const stopProgress = followProgress();
  while (waiting) {
    const request = waiting;
    waiting = null;
    running = new AbortController();
    const page = await fetchPage(request.url, running.signal);
    await pointerReleased; // a swap between a press and its release would swallow the click
    receive(page, request);
  }
  stopProgress();
  running = null;
}

// An empty page if there is no answer.
async function fetchPage(url, signal) {
  const slow = setTimeout(() => {
    if (byId("working").hidden) sayStale("The server is taking a long time.");
  }, SLOW_MILLISECONDS);
  try {
    const response = await fetchInTurn(url, signal);
    return parse(await response.text());
  } catch {
    return parse("");
  } finally {
    clearTimeout(slow);
    stopSayingWaiting();
  }
}

function receive(page, request) {
  if (page.getElementById("check")) {
    location.assign(request.url);
  } else if (!page.getElementById("figures")) {
    if (!waiting) sayStale(messageOf(page) ?? "The server did not answer.");
  } else {
    const isFirstError = page.querySelector(".problem") && !document.querySelector(".problem");
    if (!(request.isTyping && isFirstError)) swapIn(page, request);
  }
}

function swapIn(page, request) {
  const place = placeNow();
  const hasProblem = page.querySelector(".problem") !== null;
  const address = page.getElementById("figures").dataset.url;
  page.querySelector("[autofocus]")?.removeAttribute("autofocus");
  for (const part of all("[data-live]")) swapPart(part, page.getElementById(part.id));
  for (const input of all("input[aria-invalid]")) {
    input.ariaInvalid = page.getElementById(input.id)?.ariaInvalid ?? "false";
  }
  document.title = page.title;
  sayStale("");
  // While typing, the address already has the newest values, and an older reply must not put back its own.
  const isOvertaken = waiting && request.step === byId("options");
  if (!isOvertaken) {
    record(address && !hasProblem ? address : request.url, request.step);
    if (request.isLast) endStep();
  }
  if (!waiting) {
    followServer(page, request);
    byId("main").ariaBusy = "false";
  }
  returnTo(place);
}

function swapPart(part, fresh) {
  if (part.id === "headlines" && !fresh.children.length) {
    // Without figures, the boxes of the headlines keep their size, so that the form stays where it is.
    for (const figure of all("dd", part)) figure.textContent = "–";
  } else {
    part.replaceChildren(...(fresh?.childNodes ?? []));
  }
}

// The server may have changed a choice, as when a rule loses its target. A box that was not edited since says so too.
function followServer(page, request) {
  for (const box of all("#threshold, #bands")) {
    const fresh = page.getElementById(box.id);
    if (!fresh) continue;
    box.placeholder = fresh.placeholder;
    if (box.value === request.sentValues.get(box)) box.value = fresh.value;
  }
  const slider = byId("slider");
  const freshSlider = page.getElementById("slider");
  if (slider && freshSlider) {
    for (const name of SLIDER_ATTRIBUTES) slider.setAttribute(name, freshSlider.getAttribute(name));
    if (request.step !== slider) slider.value = freshSlider.value;
  }
}

// Shows how far the bootstrap has come, until the function that it returns is called.
function followProgress() {
  if (!byId("bootstrap")?.checked) return () => {};
  const box = byId("bootstrap-progress");
  const poll = setInterval(async () => {
    box.hidden = false;
    const response = await fetch(byId("options").dataset.progress).catch(() => null);
    const progress = await response?.json().catch(() => null);
    if (progress?.share) box.querySelector("progress").value = progress.share;
  }, PROGRESS_MILLISECONDS);
  return () => {
    clearInterval(poll);
    box.hidden = true;
  };
}

addEventListener("pointerdown", (event) => {
  if (event.target.id === "slider") {
    endStep(); // each drag is a step of its own, and is followed as it goes
    return;
  }
  const released = new Promise((resolve) => {
    addEventListener("pointerup", resolve, { once: true });
    addEventListener("pointercancel", resolve, { once: true });
  });
  pointerReleased = released.then(() => pause(0)); // the click comes just after
});
