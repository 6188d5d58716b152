// Enhancements only: every page works without this file, and every number comes from the server.

const byId = (id) => document.getElementById(id);
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const on = (type, selector, handle) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });

// Live results: fetch the same page for the form's values, and swap in its [data-live] parts.

const PATIENCE = 800;
const SLOW = 5_000;

let wanted = null;
let running = null;
let openStep = null;
let shownSearch = location.search;

const queryOf = (form) => new URLSearchParams([...new FormData(form)].filter(([, value]) => value !== ""));
const urlOf = (form, extra = "") => `${form.action}?${queryOf(form)}${extra}`;

function sayStale(message) {
  byId("stale").hidden = !message;
  byId("stale").firstChild.textContent = message;
}

// Requests go one at a time and only the newest waits, so a late reply cannot overwrite a newer one.
async function show(url, step) {
  wanted = { url, step };
  byId("main").ariaBusy = "true";
  if (running) return void setTimeout((stalled) => stalled.abort(), PATIENCE, running);
  while (wanted) {
    const { url, step } = wanted;
    [wanted, running] = [null, new AbortController()];
    const slow = setTimeout(sayStale, SLOW, "The server is taking a long time.");
    const html = await fetch(url, { signal: running.signal }).then((response) => response.text()).catch(() => "");
    clearTimeout(slow);
    const page = parse(html);
    if (page.getElementById("figures")) swapIn(page, url, step);
    else if (!wanted) sayStale(page.querySelector("#main article p")?.textContent ?? "The server did not answer.");
  }
  running = null;
}

function swapIn(page, url, step) {
  const focused = document.activeElement;
  const opened = [...document.querySelectorAll("details[id][open]")].map((details) => details.id);
  page.querySelector("[autofocus]")?.removeAttribute("autofocus");
  for (const part of document.querySelectorAll("[data-live]")) {
    part.replaceChildren(...(page.getElementById(part.id)?.childNodes ?? []));
  }
  for (const input of document.querySelectorAll("input[aria-invalid]")) {
    input.ariaInvalid = page.getElementById(input.id)?.ariaInvalid ?? "false";
  }
  for (const id of opened) byId(id)?.setAttribute("open", "");
  if (!focused.isConnected) byId(focused.id)?.focus({ preventScroll: true });
  const [slider, fresh] = [byId("slider"), page.getElementById("slider")];
  if (!wanted && slider && fresh) {
    for (const name of ["max", "data-stops", "data-direction", "aria-valuetext"]) slider.setAttribute(name, fresh.getAttribute(name));
    if (step !== slider) slider.value = fresh.value;
  }
  if (!wanted) byId("main").ariaBusy = "false";
  sayStale("");
  document.title = page.title;
  // One drag, or the typing up to a Calculate, is one step for the Back button.
  const address = page.getElementById("figures").dataset.url ?? url;
  const isSameAddress = new URL(address, location).href === location.href;
  history[isSameAddress || (step && step.isStepOpen) ? "replaceState" : "pushState"](null, "", address);
  if (openStep) openStep.isStepOpen = false;
  if ((openStep = step)) step.isStepOpen = !step.isDone;
  shownSearch = location.search;
}

function applyThreshold(threshold, step) {
  byId("threshold").value = threshold;
  byId("slider") ? show(urlOf(byId("options")), step) : byId("options").submit();
}

function showTyped(form, isDone) {
  form.isDone = isDone;
  show(urlOf(form), form);
}

const stops = () => byId("slider").dataset.stops.split(" ");
const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
const isDownload = (button) => /\.\w+$/.test(button?.getAttribute("formaction") ?? "");

addEventListener("popstate", () => location.search === shownSearch || location.reload());
addEventListener("pageshow", (event) => event.persisted && byId("options") && location.reload());
on("input", "#slider", (slider) => applyThreshold(stops()[slider.value], slider));
on("pointerdown", "#slider", (slider) => (slider.isStepOpen = false));
on("input", "input, select", (input) => input.form?.matches("[data-as-typed]") && showTyped(input.form, false));
on("click", "#stale button", () => show(urlOf(byId("options"))));

// A download sends the form as it stands, and the figures catch up with it.
on("submit", "#options", (form, event) => {
  if (isDownload(event.submitter)) return void (form.isEdited && showTyped(form, true));
  if (!form.matches("[data-as-typed]")) return;
  event.preventDefault();
  showTyped(form, true);
});

on("input", "input, select", (input) => input.form && (input.form.isEdited = true));
for (const type of ["click", "auxclick", "contextmenu"]) {
  on(type, "a[data-follows]", (link) => byId("options").isEdited && (link.search = queryOf(byId("options"))));
}

on("click", "a.apply, tr:has(a.apply)", (element, event) => {
  if (!isPlainClick(event) || !getSelection().isCollapsed) return;
  event.preventDefault();
  const link = element.querySelector("a.apply") ?? element;
  applyThreshold(new URL(link.href).searchParams.get("threshold"));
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

// Sending data.

const MOST_PASTED = 200_000;
const MEGABYTE = 1_000_000;

// With both rows and a file, the form shows which it will use: the one that was touched last.
function showSource(latest) {
  const name = byId("file").files[0]?.name ?? byId("kept")?.dataset.name;
  byId("remove-file").hidden = !name;
  byId("file-name").textContent = name ?? "";
  byId("use").hidden = byId("use").disabled = !(name && byId("paste").value.trim());
  if (latest) byId("intake").elements.use.value = latest;
}

function useFile(file) {
  const transfer = new DataTransfer();
  transfer.items.add(file);
  byId("file").files = transfer.files;
  showSource("file");
}

on("input", "#paste", () => showSource("paste"));
on("change", "#file", () => showSource("file"));
on("click", "#remove-file", () => {
  byId("file").value ? (byId("file").value = "") : byId("kept").remove();
  byId("paste").placeholder = "";
  showSource();
  byId("file").focus();
});
// After Back, the browser refills the form just after this event.
addEventListener("pageshow", () => byId("intake") && setTimeout(showSource));

on("dragover", "#intake", (form, event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
on("drop", "#intake", (form, event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  useFile(event.dataTransfer.files[0]);
});

// A text area takes seconds to lay out a large paste, so one that replaces it all travels as a file.
on("paste", "#paste", (area, event) => {
  const text = event.clipboardData.getData("text");
  if (text.length <= MOST_PASTED || area.selectionEnd - area.selectionStart < area.value.length) return;
  event.preventDefault();
  useFile(new File([text], "Pasted data"));
  area.value = "";
  area.placeholder = `Your paste is large, so it is attached below. It begins:\n\n${text.slice(0, 300)}`;
});

on("submit", "#intake", (form, event) => {
  if (!byId("use").disabled && form.elements.use.value === "paste") byId("file").value = "";
  const size = byId("file").files[0]?.size ?? byId("paste").value.length;
  if (size < MEGABYTE) return;
  event.preventDefault();
  if (size > form.dataset.uploadMb * MEGABYTE) {
    byId("file-error").textContent = `This is larger than the limit of ${form.dataset.uploadMb} MB. Keep only the label and score columns, or group equal rows with a count column.`;
    return byId("file").focus();
  }
  const box = byId("upload-progress");
  const [status, bar] = box.querySelectorAll("span, progress");
  const request = new XMLHttpRequest();
  const finish = () => Object.assign(box, { hidden: true });
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.upload.onload = () => {
    status.textContent = "Calculating…";
    bar.removeAttribute("value");
  };
  request.onload = () => {
    if (request.status === 204) return location.assign(request.getResponseHeader("Location"));
    const main = parse(request.responseText).getElementById("main");
    if (!main?.querySelector("#intake")) {
      // Keep the form as the user filled it in.
      byId("file-error").textContent = (main?.querySelector("article p") ?? {}).textContent ?? request.statusText;
      return finish();
    }
    byId("main").replaceWith(main);
    showSource();
    document.querySelector(".problem")?.focus();
  };
  request.onerror = () => (byId("file-error").textContent = "The upload was cut off. Try again.", finish());
  addEventListener("pagehide", finish, { once: true });
  byId("file-error").textContent = "";
  status.textContent = "Uploading…";
  box.hidden = false;
  request.open("POST", form.action);
  request.setRequestHeader("X-Upload", "yes");
  request.send(new FormData(form));
});

on("submit", "#options", (form, event) => {
  if (!byId("bootstrap")?.checked || isDownload(event.submitter)) return;
  const box = byId("bootstrap-progress");
  box.hidden = false;
  const poll = setInterval(async () => {
    const { share } = await fetch(form.dataset.progress).then((response) => response.json()).catch(() => ({}));
    if (share) box.querySelector("progress").value = share;
  }, 250);
  addEventListener("pagehide", () => (clearInterval(poll), (box.hidden = true)), { once: true });
});

on("click", "[data-copy]", async (button) => {
  const text = byId(button.dataset.copy);
  getSelection().selectAllChildren(text);
  // Without HTTPS there is no clipboard API, and the selection is left for the user to copy.
  const isCopied = await navigator.clipboard?.writeText(text.textContent).then(() => true, () => false);
  button.textContent = isCopied ? "Copied" : "Selected: now copy it";
});

document.documentElement.classList.add("has-script");
