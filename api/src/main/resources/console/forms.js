// What forms need beyond htmx: files as bodies, mistakes beside their fields, and the campaign's exclusions and slider.
// Text from the server is only ever set as textContent.
"use strict";

/** Sends the chosen file as the body, so that the server can stream it, and the other fields in the query. */
htmx.defineExtension("file-body", {
  onEvent(name, event) {
    if (name === "htmx:configRequest") {
      event.detail.path += "?" + new URLSearchParams(event.detail.formData);
      event.detail.headers["Content-Type"] = "application/octet-stream";
    }
  },
  encodeParameters: (xhr, parameters, form) => form.querySelector("[type=file]").files[0],
});

/** @typedef {{group?: string, item?: string, field?: string, message: string}} Mistake */

/** @type {(element: Element) => Element} */
const scopeOf = (element) => (element.id === "preview" ? element.closest(".grid") : (element.closest("form") ?? element));

/** @type {(scope: Element, mistake: Mistake) => HTMLElement | null | undefined} */
function fieldOf(scope, { group, item, field }) {
  if (!group) {
    const named = scope.querySelector(`:is([name="${field}"], [name="${field}[]"], [name="${field}{}"]):not([type=hidden])`);
    return named ?? scope.querySelector("[type=file], [name=key]");
  }
  const isFilled = (input) => (input.type === "checkbox" ? input.checked : input.value.trim());
  const filled = [...scope.querySelectorAll(`[data-group="${group}"]`)].filter((set) => [...set.querySelectorAll("input, select, textarea")].some(isFilled));
  const set = filled[(item ?? 1) - 1];
  return set?.querySelector(`[name$=".${field}"]`) ?? set?.querySelector("[name]");
}

/** @type {(scope: Element) => void} */
function clearMistakes(scope) {
  scope.querySelectorAll(".error").forEach((note) => note.remove());
  scope.querySelectorAll("[aria-invalid]").forEach((input) => input.removeAttribute("aria-invalid"));
}

/** @type {(source: Element, target: Element, mistakes: Mistake[]) => void} */
function showMistakes(source, target, mistakes) {
  const scope = scopeOf(source);
  const place = source.closest("form") ?? source;
  if (!target.closest("form, button") && target.id !== "run") {
    target.replaceChildren();
  }
  clearMistakes(scope);
  for (const mistake of mistakes) {
    const field = fieldOf(scope, mistake);
    const note = Object.assign(document.createElement(field ? "small" : "p"), { className: "error", role: "alert", textContent: mistake.message });
    (field?.closest("label") ?? place).append(note);
    field?.setAttribute("aria-invalid", "true");
    field?.closest("details")?.setAttribute("open", "");
  }
  if (source.id !== "preview") {
    scope.querySelector("[aria-invalid]")?.focus();
  } else if (!source.hasChildNodes()) {
    source.textContent = "Fix the marked fields to see the preview.";
  }
}

document.addEventListener("htmx:beforeOnLoad", (event) => {
  const { elt, target, xhr } = event.detail;
  if (xhr.getResponseHeader("Content-Type")?.includes("json")) {
    event.preventDefault();
    const answer = JSON.parse(xhr.responseText);
    showMistakes(elt, target, Array.isArray(answer) ? answer : [{ message: answer.detail }]);
  } else {
    clearMistakes(scopeOf(elt));
  }
});

document.addEventListener("htmx:sendError", ({ detail }) => showMistakes(detail.elt, detail.target, [{ message: "The server cannot be reached. Try again." }]));

/** Offers a chosen file's name as the name, and its first line as the columns. */
document.addEventListener("change", async ({ target }) => {
  const file = target.files?.[0];
  if (!file) {
    return;
  }
  const name = target.form.querySelector("[name=name]");
  if (name && !name.value) {
    name.value = file.name.replace(/\..*/, "").replace(/[^\w-]+/g, "-");
  }
  if (target.dataset.header) {
    const header = (/\.(xlsx|gz)$/i.test(file.name) ? "" : await file.slice(0, 1 << 16).text()).split(/\r?\n/)[0];
    document.getElementById(target.dataset.header).replaceChildren(...header.split(/[,;\t]/).map((cell) => new Option(cell.replaceAll('"', ""))));
  }
});

/** @type {(rules: HTMLFormElement) => void} */
function editCampaign(rules) {
  const depth = document.getElementById("depth");
  const slider = depth.querySelector("input");
  const tops = [...rules.querySelectorAll('[name="top[]"]')];
  const top = tops.find((field) => field.value.includes("%")) ?? tops[0];
  const format = (number, options) => number.toLocaleString("en-US", options);
  let exclusions = rules.querySelectorAll(".rule").length;

  function showDepth() {
    const preview = document.querySelector("[data-depths]");
    const at = preview && JSON.parse(preview.dataset.depths)[slider.value - 1];
    depth.hidden = !at;
    if (at) {
      const profit = "profit" in at ? `, for a profit of ${format(at.profit, { maximumFractionDigits: 0 })}` : "";
      const gain = "gain" in at ? ` In evaluation ${preview.dataset.evaluation}, the whole run down to there held ${format(at.gain, { style: "percent" })} of the responders${profit}.` : "";
      depth.querySelector("output").textContent = `The top ${at.percent}% of the eligible is ${format(at.selected)} customers, down to a score of ${format(at.cutoff, { maximumSignificantDigits: 4 })}.${gain}`;
    }
  }

  function followTop() {
    slider.value = top.value.includes("%") ? parseFloat(top.value) : 100;
    showDepth();
  }

  slider.addEventListener("input", () => {
    top.value = slider.value + "%";
    showDepth();
  });
  document.getElementById("preview").addEventListener("htmx:afterSettle", followTop);
  // What is on offer for release must be what the form shows.
  for (const type of ["input", "change"]) {
    rules.closest(".grid").addEventListener(type, ({ target }) => target.closest(".release") || document.querySelector(".release")?.remove());
  }
  rules.addEventListener("click", ({ target }) => {
    if (target.matches("[data-add]")) {
      const rule = rules.querySelector("template").content.firstElementChild.cloneNode(true);
      rule.querySelectorAll("[name]").forEach((field) => (field.name = field.name.replace(".0.", `.${exclusions}.`)));
      exclusions++;
      document.getElementById("exclusions").append(rule);
      rule.querySelector("[name]").focus();
    } else if (target.matches("[data-remove]")) {
      target.closest(".rule").remove();
      rules.querySelector("[data-add]").focus();
      rules.dispatchEvent(new Event("change", { bubbles: true }));
    }
  });
}

document.querySelectorAll("#rules").forEach(editCampaign);
