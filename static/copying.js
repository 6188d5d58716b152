// Copying prose, tables and links.
import { all, byId, on } from "./dom.js";

const SHOW_OUTCOME_MILLISECONDS = 2000;

// `contents` has the text for each media type. The copy event works without HTTPS, which the clipboard API does not.
function copy(button, contents) {
  function fillClipboard(event) {
    event.preventDefault();
    for (const [type, text] of Object.entries(contents)) event.clipboardData.setData(type, text);
  }
  document.addEventListener("copy", fillClipboard);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fillClipboard);

  button.title ||= button.textContent;
  button.textContent = isCopied ? "Copied" : "Could not copy";
  setTimeout(() => {
    button.textContent = button.title;
  }, SHOW_OUTCOME_MILLISECONDS);
}

on("click", "[data-copy]", (button) => copy(button, { "text/plain": byId(button.dataset.copy).textContent }));

// The address always has what is in the form.
on("click", "[data-copy-link]", (button) => copy(button, { "text/plain": location.href }));

function textOf(cell) {
  const text = cell.textContent.replace(/\s+/g, " ").trim();
  const looksLikeFormula = /^[=+@]|^-(?![\d.])/.test(text); // a spreadsheet would run it
  return looksLikeFormula ? `'${text}` : text;
}

on("click", "[data-copy-table]", (button) => {
  const rows = [...button.closest(".card").querySelector("table").rows];
  const lines = rows.map((row) => all("th, td", row).map(textOf));
  const plainTable = document.createElement("table");
  plainTable.border = 1;
  for (const line of lines) {
    const row = plainTable.insertRow();
    for (const text of line) row.insertCell().textContent = text;
  }
  const tabSeparated = lines.map((line) => line.join("\t")).join("\n");
  copy(button, { "text/html": plainTable.outerHTML, "text/plain": tabSeparated });
});
