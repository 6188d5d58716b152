// The scripts are enhancements only: every page works without them, and every number comes from the server.

export const byId = (id) => document.getElementById(id);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");
export const messageOf = (page) => page.querySelector("#main article p, .problem li")?.textContent;
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const on = (type, selector, handle) =>
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  });

// A blank threshold keeps its place among those of the other scores.
export const queryOf = (form) => new URLSearchParams([...new FormData(form)].filter(([name, value]) => value || name === "threshold"));

document.documentElement.classList.add("has-script");
