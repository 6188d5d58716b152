// Sending data, and checking them.

import { all, byId, messageOf, on, parse } from "./dom.js";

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
  area.value = "";
  useFile(new File([text], "Pasted data"));
  area.placeholder = `Your paste is large, so it is attached below. It begins:\n\n${text.slice(0, 300)}`;
});

let upload = null;

function finishUpload(message = "") {
  upload = null;
  byId("upload-progress").hidden = true;
  byId("file-error").textContent = message;
}

function send(form) {
  const [status, bar] = all("span, progress", byId("upload-progress"));
  const request = (upload = new XMLHttpRequest());
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.upload.onload = () => ((status.textContent = "Calculating…"), bar.removeAttribute("value"));
  request.onerror = () => finishUpload("The upload was cut off. Try again.");
  request.onload = () => {
    if (request.status === 204) return location.assign(request.getResponseHeader("Location"));
    const page = parse(request.responseText);
    finishUpload(messageOf(page) ?? "The server did not answer.");
    if (!page.getElementById("intake")) return; // the form stays as the user filled it in
    byId("main").replaceWith(page.getElementById("main"));
    showSource();
    document.querySelector(".problem")?.focus();
  };
  [byId("file-error").textContent, status.textContent, byId("upload-progress").hidden] = ["", "Uploading…", false];
  request.open("POST", form.action);
  request.setRequestHeader("X-Upload", "yes");
  request.send(new FormData(form));
}

on("submit", "#intake", (form, event) => {
  event.preventDefault();
  if (upload) return; // a double click
  if (!byId("use").disabled && form.elements.use.value === "paste") byId("file").value = "";
  if (!(byId("file").files[0]?.size > form.dataset.uploadMb * MEGABYTE)) return send(form);
  finishUpload(`This is larger than the limit of ${form.dataset.uploadMb} MB. Keep only the label and score columns, or group equal rows with a count column.`);
  byId("file").focus();
});
on("click", "#cancel-upload", () => (upload?.abort(), stop(), finishUpload()));

on("submit", "[data-once]", (form, event) => {
  if (Date.now() - form.sentAt < 2000) event.preventDefault();
  form.sentAt = Date.now();
});

// After Back, the browser refills the form just after this event.
addEventListener("pageshow", () => byId("intake") && (upload && finishUpload(), setTimeout(showSource)));

// On the Check your data screen, an answer shows in the columns' roles.

const roleOf = (place) => byId(`role-${place}`);
const isShown = (answer) => Object.entries(JSON.parse(answer.dataset.roles)).every(([place, role]) => roleOf(place).value.startsWith(role));
byId("check")?.append(Object.assign(document.createElement("input"), { type: "hidden", name: "menus_rule", value: "yes" }));

on("change", "[data-roles]", (answer) => {
  for (const other of all(`[name="${answer.name}"]`)) {
    for (const [place, role] of Object.entries(JSON.parse(other.dataset.roles))) if (roleOf(place).value.startsWith(role)) roleOf(place).value = "";
  }
  for (const [place, role] of Object.entries(JSON.parse(answer.dataset.roles))) roleOf(place).value = role;
});

on("change", ".roles select", (select) => {
  const isForOne = !/^(score|prediction)_column|^$/.test(select.value);
  for (const other of all(".roles select")) if (isForOne && other !== select && other.value === select.value) other.value = "";
  for (const answer of all("[data-roles]:checked")) {
    const rivals = answer.dataset.roles === "{}" ? all(`[name="${answer.name}"]:not([data-roles="{}"])`) : [];
    answer.checked = isShown(answer) && !rivals.some(isShown);
  }
});

// Of two labels, naming one names the other.
on("change", ".sides input", (input) => {
  const rows = all("tbody tr", input.closest("table")).filter((row) => !row.querySelector('[value="left out"]:checked'));
  const other = rows.length === 2 && rows.includes(input.closest("tr")) && rows.find((row) => !row.contains(input));
  if (other) other.querySelector(`[value="${input.value === "positive" ? "negative" : "positive"}"]`).checked = true;
  // Predictions in the same words follow.
  for (const label of input.name.startsWith("label") ? all("#label :checked") : []) {
    const isTwin = (row) => row.cells[0].textContent.toLowerCase() === label.closest("tr").cells[0].textContent.toLowerCase();
    for (const row of all("#prediction tbody tr").filter(isTwin)) row.querySelector(`[value="${label.value}"]`).checked = true;
  }
});
