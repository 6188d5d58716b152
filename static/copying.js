// Copying prose, tables and links.

import { all, byId, on } from "./dom.js";

// The copy event works without HTTPS, which the clipboard API does not.
function copy(button, kinds) {
  const fill = (event) => {
    event.preventDefault();
    for (const [kind, text] of Object.entries(kinds)) event.clipboardData.setData(kind, text);
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  const title = (button.title ||= button.textContent);
  button.textContent = isCopied ? "Copied" : "Could not copy";
  setTimeout(() => (button.textContent = title), 2000);
}

on("click", "[data-copy]", (button) => copy(button, { "text/plain": byId(button.dataset.copy).textContent }));
on("click", "[data-copy-link]", (button) => copy(button, { "text/plain": new URL(byId("figures").dataset.url ?? "", location).href }));

// A spreadsheet would run a name that starts like a formula.
const asText = (text) => (/^[=+@]|^-(?![\d.])/.test(text) ? `'${text}` : text);

on("click", "[data-copy-table]", (button) => {
  const rows = [...button.closest(".card").querySelector("table").rows];
  const texts = rows.map((row) => all("th, td", row).map((cell) => asText(cell.textContent.replace(/\s+/g, " ").trim())));
  const table = document.createElement("table");
  table.border = 1;
  for (const line of texts) {
    const row = table.insertRow();
    for (const text of line) row.insertCell().textContent = text;
  }
  copy(button, { "text/html": table.outerHTML, "text/plain": texts.map((line) => line.join("\t")).join("\n") });
});
