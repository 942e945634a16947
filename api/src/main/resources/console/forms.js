// What every form needs beyond htmx: one request at a time, failures in words, and the notice of what it did.
import { clearMistakes, showMistakes } from "./mistakes.js";

const NOTICE = "shortlist notice";

// The second click of a double click can land after the answer, even on the next page.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("button:not([data-add])")) {
    event.preventDefault();
    event.stopPropagation();
  }
}, true);

document.addEventListener("htmx:confirm", (event) => event.detail.elt.matches(".busy") && event.preventDefault());
document.addEventListener("htmx:beforeRequest", ({ detail }) => detail.elt.matches("form, button") && detail.elt.classList.add("busy"));
window.addEventListener("pageshow", () => document.querySelectorAll(".busy").forEach((element) => element.classList.remove("busy")));

/** @type {(detail: {elt: Element, target: Element}, mistakes: import("./mistakes.js").Mistake[]) => void} */
function refuse({ elt, target }, mistakes) {
  elt.classList.remove("busy");
  // An earlier answer must not stand beside the refusal.
  if (!target.matches("form, button")) {
    target.replaceChildren();
  }
  const place = elt.matches("form") ? elt : target.matches("button") ? target.parentElement : target;
  const marked = showMistakes(elt, place, mistakes);
  if (elt.id !== "preview") {
    marked?.focus();
  } else if (!elt.hasChildNodes()) {
    elt.textContent = "Fix the marked fields to see the preview.";
  } else {
    elt.append(Object.assign(document.createElement("button"), { className: "outline", textContent: "Try again", onclick: () => htmx.trigger(elt, "refresh") }));
  }
}

document.addEventListener("htmx:beforeOnLoad", (event) => {
  const { elt, xhr } = event.detail;
  const page = xhr.getResponseHeader("HX-Redirect");
  const answer = xhr.getResponseHeader("Content-Type")?.includes("json") && JSON.parse(xhr.responseText);
  if (page) {
    // It stays busy until the next page comes.
    if (!page.startsWith("/sign-in")) {
      sessionStorage.setItem(NOTICE, decodeURIComponent(xhr.getResponseHeader("Shortlist-Notice") ?? ""));
      elt.dispatchEvent(new Event("saved"));
    }
  } else if (Array.isArray(answer)) {
    event.preventDefault();
    refuse(event.detail, answer);
  } else if (xhr.status >= 400) {
    event.preventDefault();
    refuse(event.detail, [{ message: `The server, or a proxy before it, answered with error ${xhr.status}. Check in another tab whether it was done, and if not, try again.` }]);
  } else {
    elt.classList.remove("busy");
    clearMistakes(elt);
  }
});

document.addEventListener("htmx:sendError", ({ detail }) => refuse(detail, [{ message: "The server cannot be reached. Try again." }]));

/** A count or a sample is of the form as it was. */
document.addEventListener("input", ({ target }) => target.form?.querySelectorAll("[data-until-input]").forEach((answer) => answer.replaceChildren()));

const notice = document.getElementById("notice");
notice.textContent = sessionStorage.getItem(NOTICE);
notice.hidden = !notice.textContent;
sessionStorage.removeItem(NOTICE);

// A refused download or search comes back as its page.
if (document.body.dataset.mistakes) {
  const form = document.querySelector("form[method=get]");
  showMistakes(form ?? notice, form ?? notice.parentElement, JSON.parse(document.body.dataset.mistakes))?.focus();
  form?.addEventListener("submit", () => clearMistakes(form));
  const page = document.querySelector("[data-page]")?.dataset.page;
  if (page) {
    // Otherwise a reload would ask for the download again.
    history.replaceState(null, "", page);
  }
}
