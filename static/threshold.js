// The ways of moving the threshold: the slider, a row of a table, and a click on a chart.
import { byId, on } from "./dom.js";
import { update } from "./live.js";

const LONGEST_STRAY_SELECTION = 30; // letters that a click may select by accident

function applyThreshold(threshold, step) {
  byId("threshold").value = threshold;
  byId("options").isEdited = true;
  update({ step });
}

const ascendingStops = () => byId("slider").dataset.stops.split(" ");
const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

on("input", "#slider", (slider) => applyThreshold(ascendingStops()[slider.value], slider));

on("click", "a.apply, tr:has(a.apply)", (element, event) => {
  if (!isPlainClick(event) || String(getSelection()).length > LONGEST_STRAY_SELECTION) return;
  event.preventDefault();
  // The first click of a double click may have moved the table, and put another row under the pointer.
  if (event.detail > 1) return;
  const link = element.querySelector("a.apply") ?? element;
  applyThreshold(link.dataset.threshold);
});

on("click", ".pager a", (link, event) => {
  if (!isPlainClick(event)) return;
  event.preventDefault();
  update({ tablePage: new URL(link.href).searchParams.get("page") });
});

on("click", "[data-stops] > svg", (svg, event) => {
  const [xs, ys] = JSON.parse(svg.parentElement.dataset.stops);
  const click = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  const distances = xs.map((x, place) => Math.hypot(x - click.x, ys ? ys[place] - click.y : 0));
  const nearest = distances.indexOf(Math.min(...distances));
  const strictestFirst = byId("slider").dataset.direction === "higher" ? ascendingStops().reverse() : ascendingStops();
  applyThreshold(strictestFirst[nearest]);
});
