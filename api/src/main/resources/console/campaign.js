// The campaign's editor: which controls apply, the preview that follows them, and the depth slider.
import { isUntouched } from "./drafts.js";

const PAUSE_MILLIS = 800;

/** @typedef {{percent: number, selected: number, cutoff: number, gain?: number, profit?: number}} Depth */

/** @type {(number: number, options?: Intl.NumberFormatOptions) => string} */
const format = (number, options) => number.toLocaleString("en-US", options);

/** @type {(rules: HTMLFormElement) => void} */
function showApplicable(rules) {
  for (const group of rules.querySelectorAll("[data-for]")) {
    group.hidden = group.disabled = !group.dataset.for.split(" ").includes(rules.elements.scores_from.value);
  }
}

/** @type {(rules: HTMLFormElement, preview: HTMLElement) => void} */
function followWithPreview(rules, preview) {
  const when = [...document.querySelectorAll("#when input")];
  const state = () => JSON.stringify([[...new FormData(rules)].filter(([, value]) => value), when.map((input) => input.value)]);
  let asked;
  let shown;
  let timer;

  // What is on offer for release must be what the form shows.
  function markStale() {
    const stale = shown !== state();
    preview.classList.toggle("stale", stale);
    preview.querySelectorAll(".release button").forEach((button) => (button.disabled = stale));
  }

  function follow({ target, type }) {
    if (!preview.contains(target)) {
      markStale();
      clearTimeout(timer);
      timer = setTimeout(() => asked !== state() && htmx.trigger(preview, "refresh"), type === "change" ? 0 : PAUSE_MILLIS);
    }
  }

  ["input", "change"].forEach((type) => rules.closest("[data-form-scope]").addEventListener(type, follow));
  when.forEach((input) => input.addEventListener("change", () => {
    const address = new URL(location.href);
    address.searchParams.set(input.name, input.value);
    history.replaceState(null, "", address);
  }));
  preview.addEventListener("htmx:configRequest", ({ target, detail }) => {
    if (target === preview) {
      asked = state();
      detail.parameters.untouched = isUntouched(rules) ? "true" : "";
    }
  });
  preview.addEventListener("htmx:beforeOnLoad", ({ target }) => {
    if (target === preview) {
      shown = asked;
      markStale();
    }
  });
  preview.addEventListener("htmx:afterSwap", markStale);
}

/** The gain and profit down to so many customers, on a straight line between two depths. @type {(depths: Depth[], selected: number, evaluation: string) => string} */
function estimate(depths, selected, evaluation) {
  const below = depths.find((depth) => depth.selected >= selected);
  const above = depths.findLast((depth) => depth.selected < selected) ?? { selected: 0, gain: 0, profit: 0 };
  if (below?.gain === undefined) {
    return "";
  }
  const at = (key) => above[key] + ((below[key] - above[key]) * (selected - above.selected)) / (below.selected - above.selected);
  const profit = Number.isFinite(at("profit")) ? `, for a profit of ${format(at("profit"), { maximumFractionDigits: 0 })}` : "";
  return ` In evaluation ${evaluation}, the whole run down to there held about ${format(at("gain"), { style: "percent" })} of the responders${profit}.`;
}

/** @type {(rules: HTMLFormElement, preview: HTMLElement) => void} */
function followWithSlider(rules, preview) {
  const box = document.getElementById("depth");
  const slider = box.querySelector("input");
  const tops = [...rules.querySelectorAll('[name="top[]"]')];
  const found = () => preview.querySelector("[data-depths]")?.dataset;

  function describe(start, selected, cutoff) {
    const { depths, evaluation } = found();
    box.querySelector("output").textContent = `${start} ${format(selected)} customers, down to a score of ${format(cutoff, { maximumSignificantDigits: 4 })}.${estimate(JSON.parse(depths), selected, evaluation)}`;
  }

  // Once there is a preview, its own count stands in place of the slider's.
  function showPreview() {
    const { depths, selected, cutoff } = found() ?? {};
    box.hidden = !cutoff;
    if (cutoff && !preview.matches(".stale")) {
      const share = selected / JSON.parse(depths).at(-1).selected;
      slider.value = parseFloat(tops.find((top) => top.value.includes("%"))?.value ?? 100 * share);
      describe(`These rules select ${format(share, { style: "percent", maximumFractionDigits: 1 })} of the eligible:`, Number(selected), Number(cutoff));
    }
  }

  slider.addEventListener("input", () => {
    (tops.find((top) => top.value.includes("%")) ?? tops[0]).value = slider.value + "%";
    const depth = found() && JSON.parse(found().depths)[slider.value - 1];
    if (depth) {
      describe(`With no other limit, the top ${depth.percent}% is`, depth.selected, depth.cutoff);
    }
  });
  new MutationObserver(showPreview).observe(preview, { childList: true, attributeFilter: ["class"] });
}

const rules = document.getElementById("rules");
if (rules) {
  showApplicable(rules);
  rules.elements.scores_from.addEventListener("input", () => showApplicable(rules));
  followWithPreview(rules, document.getElementById("preview"));
  followWithSlider(rules, document.getElementById("preview"));
}
