// A table that is wider than its place would hide columns, or cut a number short. Its rows become cards, with a label on each cell.
// A sample of a file has any number of columns, and scrolls.

/** @type {(table: HTMLTableElement) => void} */
function fit(table) {
  table.classList.remove("cards");
  const { paddingLeft, paddingRight } = getComputedStyle(table.parentElement);
  if (table.tHead && table.offsetWidth > table.parentElement.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight) + 1) {
    table.querySelectorAll("td").forEach((cell) => (cell.dataset.label = table.tHead.rows[0].cells[cell.cellIndex].textContent));
    table.classList.add("cards");
  }
}

const fitAll = () => document.querySelectorAll("table:not(.sample)").forEach(fit);
new MutationObserver(fitAll).observe(document.querySelector("main"), { childList: true, subtree: true });
window.addEventListener("resize", fitAll);
fitAll();
