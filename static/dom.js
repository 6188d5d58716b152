// Small helpers. The scripts are enhancements only: every page works without them, and every number is the server's.
export const byId = (id) => document.getElementById(id);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// What an error page, or a form's first error, says.
export const messageOf = (page) => page.querySelector("#main article p, .problem li")?.textContent;

// It listens on the document, so that it also serves elements that are swapped in later.
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });
}

// The whole analysis, as a form now states it. An empty box is sent too, since emptying it is a choice.
export const queryOf = (form) => new URLSearchParams(new FormData(form));
export const urlOf = (form) => `${form.action}?${queryOf(form)}`;

document.documentElement.classList.add("has-script");
