// Lists of controls that grow and shrink, such as exclusions. A list's template holds a row whose name ends in N.

/** @type {(list: Element) => HTMLElement} */
const blankOf = (list) => list.querySelector(":scope > template").content.firstElementChild;

/** What the names of a list's rows start with, such as "exclude.". @type {(list: Element) => string} */
const prefixOf = (list) => blankOf(list).dataset.row.slice(0, -1);

/** @type {(list: Element) => HTMLElement[]} */
const rowsOf = (list) => [...list.querySelectorAll(":scope > [data-row]")];

/** @type {(root: ParentNode, from: string, to: string) => void} */
function rename(root, from, to) {
  for (const attribute of ["name", "data-row"]) {
    root.querySelectorAll(`[${attribute}]`).forEach((element) => element.setAttribute(attribute, element.getAttribute(attribute).replace(from, to)));
  }
  root.querySelectorAll("template").forEach((template) => rename(template.content, from, to));
}

/** @type {(list: Element, number: number) => HTMLElement} */
function addRow(list, number) {
  const template = list.querySelector(":scope > template");
  const copy = document.importNode(template.content, true);
  const row = copy.firstElementChild;
  rename(copy, blankOf(list).dataset.row, prefixOf(list) + number);
  template.before(row);
  return row;
}

/** Gives each list exactly the rows that have controls of these names. @type {(root: Element, names: string[]) => void} */
export function setRows(root, names) {
  const lists = [...root.querySelectorAll("[data-rows]")].filter((list) => !root.contains(list.parentElement.closest("[data-rows]")));
  for (const list of lists) {
    const prefix = prefixOf(list);
    rowsOf(list).forEach((row) => row.remove());
    new Set(names.filter((name) => name.startsWith(prefix)).map((name) => parseInt(name.slice(prefix.length)))).forEach((number) => setRows(addRow(list, number), names));
  }
}

document.addEventListener("click", ({ target }) => {
  const list = target.closest("[data-rows]");
  if (target.matches("[data-add]")) {
    const numbers = rowsOf(list).map((row) => parseInt(row.dataset.row.slice(prefixOf(list).length)));
    addRow(list, Math.max(-1, ...numbers) + 1).querySelector("[name]").focus();
  } else if (target.matches("[data-remove]")) {
    target.closest("[data-row]").remove();
    list.querySelector(":scope > p > [data-add]").focus();
    list.dispatchEvent(new Event("change", { bubbles: true }));
  }
});
