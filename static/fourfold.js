// Enhancements only: every page works without this file, and every number comes from the server.

const byId = (id) => document.getElementById(id);
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const on = (type, selector, handle) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });

// Live results: fetch the same page for new options, and swap in its [data-live] parts.

let wanted = null;
let isFetching = false;
let lastSource = null;
let shownSearch = location.search;

// Requests go one at a time and only the newest waits, so a late reply cannot overwrite a newer one.
async function show(url, source) {
  wanted = { url, source };
  if (isFetching) return;
  isFetching = true;
  while (wanted) {
    const { url, source } = wanted;
    wanted = null;
    const html = await fetch(url).then((response) => response.text()).catch(() => null);
    byId("offline").hidden = html !== null;
    if (html !== null) swapIn(parse(html), url, source);
  }
  isFetching = false;
}

function swapIn(page, url, source) {
  if (!page.getElementById("figures")) return location.assign(url);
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
  if (!wanted && byId("slider") && page.getElementById("slider")) {
    if (source !== byId("slider")) byId("slider").value = page.getElementById("slider").value;
    byId("slider").ariaValueText = page.getElementById("slider").ariaValueText;
  }
  document.title = page.title;
  // One drag or one burst of typing is one step for the Back button.
  const address = page.getElementById("downloads").dataset.url ?? url;
  const isSameStep = (source && source === lastSource) || new URL(address, location).href === location.href;
  history[isSameStep ? "replaceState" : "pushState"](null, "", address);
  lastSource = source;
  shownSearch = location.search;
}

function showTyped(form) {
  show(`${form.action}?${new URLSearchParams(new FormData(form))}`, form);
}

// Only the threshold changes: other fields count once the user has applied them.
function applyThreshold(threshold, source) {
  const url = new URL(location.pathname + location.search, location.origin);
  url.searchParams.set("threshold", threshold);
  url.searchParams.delete("page");
  byId("threshold").value = threshold;
  byId("slider") ? show(url.href, source) : location.assign(url);
}

const stops = () => byId("slider").dataset.stops.split(" ");
const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

addEventListener("popstate", () => location.search === shownSearch || location.reload());
on("input", "#slider", (slider) => applyThreshold(stops()[slider.value], slider));
on("input", "input, select", (input) => input.form?.matches("[data-as-typed]") && showTyped(input.form));
on("submit", "[data-as-typed]", (form, event) => (event.preventDefault(), showTyped(form)));

on("click", "a.apply, tr:has(a.apply)", (element, event) => {
  if (!isPlainClick(event) || !getSelection().isCollapsed) return;
  event.preventDefault();
  const link = element.querySelector("a.apply") ?? element;
  applyThreshold(new URL(link.href).searchParams.get("threshold"));
});

on("click", ".pager a", (link, event) => {
  if (!isPlainClick(event)) return;
  event.preventDefault();
  show(link.href);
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

function useFile(file) {
  const transfer = new DataTransfer();
  transfer.items.add(file);
  byId("file").files = transfer.files;
}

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

on("submit", "#options", (form) => {
  if (!byId("bootstrap")?.checked) return;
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
