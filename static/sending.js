// Sending data: choosing between rows and a file, and uploading with a progress bar.

import "./checking.js";
import { all, byId, messageOf, on, parse } from "./dom.js";

const MOST_PASTED = 200_000; // characters
const PREVIEW_LENGTH = 300;
const MEGABYTE = 1_000_000;
const DOUBLE_CLICK_MILLISECONDS = 2000;
const NO_CONTENT = 204;
const UPLOAD_FORMS = "form[data-upload-mb]";

// Choosing the source

// With both rows and a file, the form shows which it will use: the one that was touched last.
function showSource(touchedLast) {
  const names = [...byId("file").files].map((file) => file.name);
  const namesOfData = names.filter((name) => !name.toLowerCase().endsWith(".toml")); // settings go with either source
  const fileName = namesOfData.join(", ") || byId("kept")?.dataset.name;
  const hasBoth = Boolean(fileName) && byId("paste").value.trim() !== "";
  byId("remove-file").hidden = !fileName && !names.length;
  byId("file-name").textContent = fileName ?? "";
  byId("use").hidden = !hasBoth;
  byId("use").disabled = !hasBoth;
  if (touchedLast) byId("intake").elements.use.value = touchedLast;
}

function chooseFiles(input, files) {
  const transfer = new DataTransfer();
  for (const file of files) transfer.items.add(file);
  input.files = transfer.files;
  input.dispatchEvent(new Event("change", { bubbles: true }));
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

on("dragover", UPLOAD_FORMS, (form, event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});

on("drop", UPLOAD_FORMS, (form, event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  chooseFiles(form.elements.file, event.dataTransfer.files);
});

// A text area takes seconds to lay out a large paste, so one that replaces it all travels as a file.
on("paste", "#paste", (area, event) => {
  const text = event.clipboardData.getData("text");
  const replacesAll = area.selectionEnd - area.selectionStart === area.value.length;
  if (text.length <= MOST_PASTED || !replacesAll) return;
  event.preventDefault();
  area.value = "";
  chooseFiles(byId("file"), [new File([text], "Pasted data")]);
  area.placeholder = `Your paste is large, so it is attached below. It begins:\n\n${text.slice(0, PREVIEW_LENGTH)}`;
});

// Uploading

let upload = null; // the request under way, if any

function finishUpload(form, message = "") {
  upload = null;
  form.querySelector(".upload").hidden = true;
  byId(`${form.elements.file.id}-error`).textContent = message;
}

function showProgressOf(request, form) {
  const [status, bar] = all(".upload span, .upload progress", form);
  status.textContent = "Uploading…";
  form.querySelector(".upload").hidden = false;
  request.upload.onprogress = ({ loaded, total }) => {
    bar.value = loaded / total;
  };
  request.upload.onload = () => {
    status.textContent = "Calculating…";
    bar.removeAttribute("value");
  };
}

// The server answers with the address of the next page, or else with a page that says what is wrong.
function showAnswerTo(request, form) {
  if (request.status === NO_CONTENT) {
    location.assign(request.getResponseHeader("Location"));
    return;
  }
  const page = parse(request.responseText);
  finishUpload(form, messageOf(page) ?? "The server did not answer.");
  if (!page.getElementById("intake")) return; // the form stays as the user filled it in
  byId("main").replaceWith(page.getElementById("main"));
  showSource();
  document.querySelector(".problem")?.focus();
}

function send(form) {
  const request = new XMLHttpRequest();
  finishUpload(form);
  upload = request;
  showProgressOf(request, form);
  request.onerror = () => finishUpload(form, "The upload was cut off. Try again.");
  request.onload = () => showAnswerTo(request, form);
  request.open("POST", form.action);
  request.setRequestHeader("X-Upload", "yes");
  request.send(new FormData(form));
}

function refuseLargeFiles(form) {
  const advice = "Keep only the label and score columns, or group equal rows with a count column.";
  finishUpload(form, `This is larger than the limit of ${form.dataset.uploadMb} MB. ${advice}`);
  form.elements.file.focus();
}

on("submit", UPLOAD_FORMS, (form, event) => {
  event.preventDefault();
  if (upload) return; // a double click
  const prefersRows = form.id === "intake" && !byId("use").disabled && form.elements.use.value === "paste";
  if (prefersRows) form.elements.file.value = "";
  const size = [...form.elements.file.files].reduce((sum, file) => sum + file.size, 0);
  if (size > form.dataset.uploadMb * MEGABYTE) {
    refuseLargeFiles(form);
  } else {
    send(form);
  }
});

on("click", ".upload button", (button) => {
  upload?.abort();
  window.stop(); // the next page may already be loading
  finishUpload(button.form);
});

// Other forms that a double click must not send twice.
on("submit", "[data-once]", (form, event) => {
  if (form.sentAt && Date.now() - form.sentAt < DOUBLE_CLICK_MILLISECONDS) event.preventDefault();
  form.sentAt = Date.now();
});

window.addEventListener("pageshow", () => {
  if (upload) for (const form of all(UPLOAD_FORMS)) finishUpload(form);
  if (!byId("intake")) return;
  setTimeout(() => showSource()); // after Back, the browser refills the form just after this event
});
