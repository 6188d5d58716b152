// The form #options holds the page's whole analysis. Every update, link and download takes it as it stands.
import { all, byId, messageOf, on, parse, queryOf, urlOf } from "./dom.js";
import { record } from "./history.js";
import { mayHoldBackAnError, update } from "./live.js";
import { fetchInTurn, sayWorking } from "./server.js";
import "./threshold.js";

const SLOW_DOWNLOAD_MILLISECONDS = 600;
const KEEP_DOWNLOAD_MILLISECONDS = 60_000;

const isAsTyped = (form) => form?.matches("[data-as-typed]");

on("input", "input, select", (control) => {
  const form = control.form;
  if (control.closest("#criteria")) return; // a criterion counts only once it is added
  if (form) form.isEdited = true;
  if (!isAsTyped(form)) return;
  record(urlOf(form), form); // at once, so that neither Copy link nor Back can miss a keystroke
  update({ step: form, isTyping: control.tagName === "INPUT" });
});

// An error that was held back while typing shows once the box is left.
on("focusout", "input", (input) => {
  if (isAsTyped(input.form) && mayHoldBackAnError()) update({ step: input.form });
});

// Enter would otherwise press the form's first button.
on("keydown", "#criterion-number", (input, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  input.form.requestSubmit(byId("criterion-add"));
});

on("click", "#stale button", () => update());

// Cuts would replace the bands that are being asked for.
on("input", "#bands", () => {
  for (const cut of all(".field-cut input")) cut.value = "";
});

// A first tap selects a box's contents, so that typing replaces them.
const SELECTED_BY_A_TAP = "[data-as-typed] input, #threshold";
on("pointerdown", SELECTED_BY_A_TAP, (input) => {
  input.isFirstTap = input !== document.activeElement;
});
on("click", SELECTED_BY_A_TAP, (input) => {
  if (input.isFirstTap) input.select();
});

on("submit", "#options", (form, event) => {
  const button = event.submitter;
  if (button?.closest("#criteria")) return; // the server answers with the new address
  if (button?.hasAttribute("formaction")) {
    if (form.isEdited) update({ step: form, isLast: true }); // the figures catch up with what is downloaded
    if (/\.(pdf|docx|png)$/.test(button.formAction)) {
      event.preventDefault();
      download(`${button.formAction}?${queryOf(form)}`);
    }
    return;
  }
  // New settings, or the way back from an error, can change the form itself, so the whole page is loaded.
  const changesForm = !isAsTyped(form) && (button?.closest("#settings") || document.querySelector(".problem"));
  if (changesForm) return;
  event.preventDefault();
  update({ step: form, isLast: true });
});

// For the reports that may have to wait for their turn.
async function download(url) {
  const slow = setTimeout(sayWorking, SLOW_DOWNLOAD_MILLISECONDS, "Preparing your report…");
  const response = await fetchInTurn(url).catch(() => null);
  clearTimeout(slow);
  if (!response?.ok) {
    const page = parse(response ? await response.text() : "");
    sayWorking(messageOf(page) ?? "The server did not answer. Try again.");
    return;
  }
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = response.headers.get("Content-Disposition").split("filename=")[1];
  sayWorking("");
  link.click();
  setTimeout(URL.revokeObjectURL, KEEP_DOWNLOAD_MILLISECONDS, link.href);
}

// The same path with the form's query, and with whatever the link itself sets, such as "score=2".
function following(url, sets = "") {
  const query = queryOf(byId("options"));
  for (const [name, value] of new URLSearchParams(sets)) query.set(name, value);
  return `${url.split("?")[0]}?${query}`;
}

for (const type of ["click", "auxclick", "contextmenu"]) {
  on(type, "a[data-follows]", (link) => {
    if (byId("options").isEdited) link.href = following(link.href, link.dataset.sets);
  });
}
on("submit", "form[data-follows]", (form, event) => {
  if (byId("options")?.isEdited) {
    form.action = following(form.action);
    if (event.submitter?.hasAttribute("formaction")) event.submitter.formAction = following(event.submitter.formAction);
  }
});
