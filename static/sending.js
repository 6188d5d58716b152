// Sending data: choosing between rows and a file, and uploading with a progress bar.

import "./checking.js";
import { all, byId, messageOf, on, parse } from "./dom.js";

const MOST_PASTED = 200_000; // characters
const PREVIEW_LENGTH = 300;
const MEGABYTE = 1_000_000;
const DOUBLE_CLICK_MILLISECONDS = 2000;
const NO_CONTENT = 204;

// Choosing the source

// With both rows and a file, the form shows which it will use: the one that was touched last.
function showSource(touchedLast) {
  const fileName = byId("file").files[0]?.name ?? byId("kept")?.dataset.name;
  const hasBoth = Boolean(fileName) && byId("paste").value.trim() !== "";
  byId("remove-file").hidden = !fileName;
  byId("file-name").textContent = fileName ?? "";
  byId("use").hidden = !hasBoth;
  byId("use").disabled = !hasBoth;
  if (touchedLast) byId("intake").elements.use.value = touchedLast;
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
  if (byId("file").value) {
    byId("file").value = "";
  } else {
    byId("kept").remove();
  }
  byId("paste").placeholder = "";
  showSource();
  byId("file").focus();
});

on("dragover", "#intake", (form, event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});

on("drop", "#intake", (form, event) => {
  const file = event.dataTransfer.files[0];
  if (!file) return;
  event.preventDefault();
  useFile(file);
});

// A text area takes seconds to lay out a large paste, so one that replaces it all travels as a file.
on("paste", "#paste", (area, event) => {
  const text = event.clipboardData.getData("text");
  const replacesAll = area.selectionEnd - area.selectionStart === area.value.length;
  if (text.length <= MOST_PASTED || !replacesAll) return;
  event.preventDefault();
  area.value = "";
  useFile(new File([text], "Pasted data"));
  area.placeholder = `Your paste is large, so it is attached below. It begins:\n\n${text.slice(0, PREVIEW_LENGTH)}`;
});

// Uploading

let upload = null; // the request under way, if any

function finishUpload(message = "") {
  upload = null;
  byId("upload-progress").hidden = true;
  byId("file-error").textContent = message;
}

function showProgressOf(request) {
  const [status, bar] = all("span, progress", byId("upload-progress"));
  status.textContent = "Uploading…";
  byId("upload-progress").hidden = false;
  request.upload.onprogress = ({ loaded, total }) => {
    bar.value = loaded / total;
  };
  request.upload.onload = () => {
    status.textContent = "Calculating…";
    bar.removeAttribute("value");
  };
}

// The server answers with the address of the next page, or else with a page that says what is wrong.
function showAnswerTo(request) {
  if (request.status === NO_CONTENT) {
    location.assign(request.getResponseHeader("Location"));
    return;
  }
  const page = parse(request.responseText);
  finishUpload(messageOf(page) ?? "The server did not answer.");
  if (!page.getElementById("intake")) return; // the form stays as the user filled it in
  byId("main").replaceWith(page.getElementById("main"));
  showSource();
  document.querySelector(".problem")?.focus();
}

function send(form) {
  const request = new XMLHttpRequest();
  upload = request;
  byId("file-error").textContent = "";
  showProgressOf(request);
  request.onerror = () => finishUpload("The upload was cut off. Try again.");
  request.onload = () => showAnswerTo(request);
  request.open("POST", form.action);
  request.setRequestHeader("X-Upload", "yes");
  request.send(new FormData(form));
}

function refuseLargeFile(limitInMegabytes) {
  const advice = "Keep only the label and score columns, or group equal rows with a count column.";
  finishUpload(`This is larger than the limit of ${limitInMegabytes} MB. ${advice}`);
  byId("file").focus();
}

on("submit", "#intake", (form, event) => {
  event.preventDefault();
  if (upload) return; // a double click
  const prefersRows = !byId("use").disabled && form.elements.use.value === "paste";
  if (prefersRows) byId("file").value = "";
  const file = byId("file").files[0];
  if (file && file.size > form.dataset.uploadMb * MEGABYTE) {
    refuseLargeFile(form.dataset.uploadMb);
  } else {
    send(form);
  }
});

on("click", "#cancel-upload", () => {
  upload?.abort();
  window.stop(); // the next page may already be loading
  finishUpload();
});

// Other forms that a double click must not send twice.
on("submit", "[data-once]", (form, event) => {
  if (form.sentAt && Date.now() - form.sentAt < DOUBLE_CLICK_MILLISECONDS) event.preventDefault();
  form.sentAt = Date.now();
});

window.addEventListener("pageshow", () => {
  if (!byId("intake")) return;
  if (upload) finishUpload();
  setTimeout(() => showSource()); // after Back, the browser refills the form just after this event
});
