// Keeps what is typed into a form with data-draft until it is saved. Each tab has its own draft, and a new tab takes the last.
import { setRows } from "./rows.js";

/** @typedef {{version: string, base: [string, string][], entries: [string, string][], beside: string[]}} Draft
 *   `base` has the controls as they were in its version, and `beside` the values of those that the form includes. */

const KEY = `shortlist draft ${document.body.dataset.user} ${location.pathname} ${new URLSearchParams(location.search).get("run") ?? ""}`;
const STORES = [sessionStorage, localStorage];

/** By form, its controls as the server sent them. @type {WeakMap<HTMLFormElement, string>} */
const sent = new WeakMap();

/** The same for the version that a restored draft began from. @type {WeakMap<HTMLFormElement, [string, string][]>} */
const bases = new WeakMap();

/** @type {(form: HTMLFormElement) => HTMLInputElement[]} */
const controlsOf = (form) => [...form.querySelectorAll("[name]:not([type=hidden])")];

/** @type {(form: HTMLFormElement) => [string, string][]} */
const entriesOf = (form) => controlsOf(form).filter((control) => control.type !== "checkbox" || control.checked).map(({ name, value }) => [name, value]);

/** @type {(form: HTMLFormElement) => boolean} */
export const isUntouched = (form) => JSON.stringify(entriesOf(form)) === sent.get(form);

/** @type {(form: HTMLFormElement) => HTMLInputElement | null} */
const versionOf = (form) => form.querySelector("[name=version]");

/** Such as a campaign's send date. @type {(form: HTMLFormElement) => HTMLInputElement[]} */
const includedBy = (form) => (form.hasAttribute("hx-include") ? [...document.querySelectorAll(form.getAttribute("hx-include") + " input")] : []);

/** Another tab's draft stays. */
function forget() {
  if (localStorage.getItem(KEY) === sessionStorage.getItem(KEY)) {
    localStorage.removeItem(KEY);
  }
  sessionStorage.removeItem(KEY);
}

/** @type {(form: HTMLFormElement) => void} */
function keep(form) {
  if (isUntouched(form)) {
    forget();
  } else {
    STORES.forEach((store) => store.setItem(KEY, JSON.stringify({ version: versionOf(form)?.value ?? "", base: bases.get(form) ?? JSON.parse(sent.get(form)), entries: entriesOf(form), beside: includedBy(form).map((input) => input.value) })));
  }
}

/** @type {(form: HTMLFormElement, entries: [string, string][]) => void} */
function fill(form, entries) {
  setRows(form, entries.map(([name]) => name));
  const left = [...entries];
  for (const control of controlsOf(form)) {
    const place = left.findIndex(([name, value]) => name === control.name && (control.type !== "checkbox" || value === control.value));
    const value = place < 0 ? "" : left.splice(place, 1)[0][1];
    const before = control.type === "checkbox" ? control.checked : control.value;
    if (control.type === "checkbox") {
      control.checked = place >= 0;
    } else {
      if (control.options && ![...control.options].some((option) => option.value === value)) {
        control.add(new Option(value));
      }
      control.value = value;
    }
    if (before !== (control.type === "checkbox" ? control.checked : control.value)) {
      control.closest("details")?.setAttribute("open", "");
    }
  }
}

/** @type {(text: string, action: () => void) => HTMLButtonElement} */
const button = (text, action) => Object.assign(document.createElement("button"), { type: "button", className: "plain", textContent: text, onclick: action });

/** What was saved between two versions, in words. @type {(before: [string, string][], after: [string, string][]) => string} */
function changes(before, after) {
  const only = (these, those) => these.filter(([name, value]) => value && !those.some((other) => other[0] === name && other[1] === value)).map(([name, value]) => `${name.replace(/[[{].*/, "").replace(/\.n?\d+|[._]/g, " ")}: ${value}`).join("; ");
  return [["It now has", only(after, before)], ["It no longer has", only(before, after)]].map(([start, list]) => list && `${start} ${list}. `).join("");
}

/** @type {(form: HTMLFormElement, draft: Draft) => void} */
function restore(form, draft) {
  fill(form, draft.entries);
  if (isUntouched(form)) {
    return;
  }
  // What the address asks for comes first. Otherwise the date is today's, and an old draft must not turn it back.
  includedBy(form).forEach((input, place) => {
    const passed = input.type === "date" && draft.beside[place] < input.value;
    if (!passed && !new URLSearchParams(location.search).has(input.name)) {
      input.value = draft.beside[place];
    }
  });
  const banner = Object.assign(document.createElement("p"), { className: "warning", role: "status", textContent: "Your unsaved changes are back. " });
  const version = versionOf(form);
  // With the version that the draft began from, the server refuses to save over a change that nobody here has seen.
  if (version && version.value !== draft.version) {
    const newest = version.value;
    const replace = button("Let Save replace their change", () => {
      version.value = newest;
      bases.delete(form);
      keep(form);
      replace.remove();
    });
    version.value = draft.version;
    bases.set(form, draft.base);
    banner.append("It has been changed elsewhere since you began, which this form does not show. ", changes(draft.base, JSON.parse(sent.get(form))), replace, " ");
  }
  banner.append(button("Discard mine", () => {
    forget();
    location.reload();
  }));
  form.prepend(banner);
}

/** @type {(form: HTMLFormElement) => void} */
function watch(form) {
  if (sent.has(form)) {
    return;
  }
  sent.set(form, JSON.stringify(entriesOf(form)));
  const stored = sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
  if (stored) {
    sessionStorage.setItem(KEY, stored);
    restore(form, JSON.parse(stored));
    keep(form);
  }
  ["input", "change"].forEach((type) => [form, ...includedBy(form)].forEach((element) => element.addEventListener(type, () => keep(form))));
  form.addEventListener("saved", forget);
}

const watchAll = () => document.querySelectorAll("form[data-draft]").forEach(watch);
document.addEventListener("htmx:afterSettle", watchAll);
watchAll();
