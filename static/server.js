// Asking the server, and saying what it is doing.
import { byId, pause } from "./dom.js";

const WAITING = "The server is working for other people. Your turn will come by itself.";
const RETRY_MILLISECONDS = 200;

export function sayWorking(message) {
  byId("working").hidden = !message;
  byId("working").textContent = message;
}

// Leaves any other message, such as why a download failed meanwhile.
export function stopSayingWaiting() {
  if (byId("working").textContent === WAITING) sayWorking("");
}

export function sayStale(message) {
  byId("stale").hidden = !message;
  byId("stale").firstChild.textContent = message;
}

// A busy server answers 202, with the address to ask again.
export async function fetchInTurn(url, signal) {
  for (;;) {
    const response = await fetch(url, { signal, headers: { "X-Live": "yes" } });
    if (response.status !== 202) return response;
    sayWorking(WAITING);
    url = response.headers.get("Refresh").split("url=")[1];
    await pause(RETRY_MILLISECONDS);
  }
}
