// Shows the server's complaints beside their controls. Text from the server is only ever set as text.

/** @typedef {{message: string, field?: string, remedies?: string[], links?: {text: string, path: string}[]}} Mistake */

/**
 * Each note that is shown, with the element whose request it answers. Only that element's next answer takes it away, or
 * an edit of a control that it marks.
 * @type {Map<HTMLElement, {source: Element, controls: HTMLElement[]}>}
 */
const notes = new Map();

/** The control of a name, else the first of that group, else that of the group above. @type {(scope: Element, name: string) => HTMLElement | undefined} */
function controlOf(scope, name) {
  const controls = [...scope.querySelectorAll("[name]:not([type=hidden], :disabled)")];
  const exact = controls.find((control) => control.name.replace(/[[{].*/, "") === name);
  const inGroup = controls.find((control) => control.name.startsWith(name + "."));
  return exact ?? inGroup ?? (name.includes(".") ? controlOf(scope, name.replace(/\.[^.]*$/, "")) : undefined);
}

/** @type {(test: (note: {source: Element, controls: HTMLElement[]}) => boolean) => void} */
function removeNotes(test) {
  for (const [element, note] of notes) {
    if (test(note) || !element.isConnected) {
      notes.delete(element);
      element.remove();
      note.controls.forEach((control) => control.removeAttribute("aria-invalid"));
    }
  }
  notes.forEach(({ controls }) => controls.forEach((control) => control.setAttribute("aria-invalid", "true")));
}

/** @type {(source: Element) => void} */
export const clearMistakes = (source) => removeNotes((note) => note.source === source);

/** @type {(control: HTMLElement) => void} */
function mark(control) {
  control.setAttribute("aria-invalid", "true");
  for (let section = control.closest("details"); section; section = section.parentElement.closest("details")) {
    section.open = true;
  }
}

/**
 * Returns the first control that it marks.
 * @type {(source: Element, place: Element, mistakes: Mistake[]) => HTMLElement | undefined}
 */
export function showMistakes(source, place, mistakes) {
  const scope = source.closest("form, [data-form-scope]") ?? source;
  clearMistakes(source);
  const marked = mistakes.flatMap(({ message, field, remedies = [], links = [] }) => {
    const controls = [field, ...remedies].filter(Boolean).map((name) => controlOf(scope, name)).filter(Boolean);
    const beside = (controls[0] ?? scope.querySelector("[type=file]"))?.closest("label");
    const element = Object.assign(document.createElement(beside ? "small" : "p"), { className: "error", role: "alert", textContent: message });
    links.forEach(({ text, path }) => element.append(" ", Object.assign(document.createElement("a"), { href: path, textContent: text })));
    [...notes.keys()].find((other) => other.parentElement === beside && other.textContent === element.textContent)?.remove();
    (beside ?? place).append(element);
    controls.forEach(mark);
    notes.set(element, { source, controls });
    return controls;
  });
  return marked[0];
}

document.addEventListener("input", ({ target }) => removeNotes((note) => note.controls.includes(target) && note.source.id !== "preview"));
