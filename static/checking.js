// The Check your data screen: its answers, the columns' roles and the labels' sides are kept in agreement.

import { all, byId, on } from "./dom.js";

const ROLES_FOR_MANY_COLUMNS = ["score_column", "prediction_column", "group_column"];

// Tells the server that the menus of roles already show the answers, and so overrule them.
function declareThatMenusRule(form) {
  const field = document.createElement("input");
  field.type = "hidden";
  field.name = "menus_rule";
  field.value = "yes";
  form.append(field);
}

if (byId("check")) declareThatMenusRule(byId("check"));

// Answers and roles

// What an answer implies: the menu of each column that it concerns, with the role that it gives that column.
function rolesGivenBy(answer) {
  const roleByPlace = JSON.parse(answer.dataset.roles);
  return Object.entries(roleByPlace).map(([place, role]) => ({ menu: byId(`role-${place}`), role }));
}

const answersToSameQuestion = (answer) => all(`[name="${answer.name}"]`);
const givesRoles = (answer) => rolesGivenBy(answer).length > 0;
const isShown = ({ menu, role }) => menu.value.startsWith(role);
const areAllRolesShown = (answer) => rolesGivenBy(answer).every(isShown);

// An answer that gives no roles holds for as long as the menus show none of its rivals.
function agreesWithMenus(answer) {
  if (givesRoles(answer)) return areAllRolesShown(answer);
  const rivals = answersToSameQuestion(answer).filter(givesRoles);
  return !rivals.some(areAllRolesShown);
}

function isForOneColumn(role) {
  return role !== "" && !ROLES_FOR_MANY_COLUMNS.some((start) => role.startsWith(start));
}

on("change", "[data-roles]", (answer) => {
  for (const given of answersToSameQuestion(answer).flatMap(rolesGivenBy)) {
    if (isShown(given)) given.menu.value = "";
  }
  for (const { menu, role } of rolesGivenBy(answer)) menu.value = role;
});

on("change", ".roles select", (menu) => {
  if (isForOneColumn(menu.value)) {
    for (const other of all(".roles select")) {
      if (other !== menu && other.value === menu.value) other.value = "";
    }
  }
  for (const answer of all("[data-roles]:checked")) answer.checked = agreesWithMenus(answer);
});

// Labels and their sides

const wordOf = (row) => row.cells[0].textContent.toLowerCase();
const isLeftOut = (row) => row.querySelector('[value="left out"]:checked') !== null;

function chooseSide(row, side) {
  row.querySelector(`[value="${side}"]`).checked = true;
}

// Of two labels, naming one names the other.
function chooseOppositeForOtherLabel(choice) {
  const chosenRow = choice.closest("tr");
  const rows = all("tbody tr", choice.closest("table")).filter((row) => !isLeftOut(row));
  if (rows.length !== 2 || !rows.includes(chosenRow)) return;
  const otherRow = rows.find((row) => row !== chosenRow);
  chooseSide(otherRow, choice.value === "positive" ? "negative" : "positive");
}

// A prediction in the same words as a label takes that label's side.
function copySidesToPredictions() {
  for (const choice of all("#label :checked")) {
    const word = wordOf(choice.closest("tr"));
    for (const row of all("#prediction tbody tr")) {
      if (wordOf(row) === word) chooseSide(row, choice.value);
    }
  }
}

on("change", ".sides input", (choice) => {
  chooseOppositeForOtherLabel(choice);
  if (choice.name.startsWith("label")) copySidesToPredictions();
});
