// Keeps the element with data-live as the server has it, every so many seconds. It is replaced only when it has changed, so
// that no click is lost; and when the page no longer has it, the whole page is loaded again.

/** @type {(element: HTMLElement) => void} */
function keepFresh(element) {
  let last = element.innerHTML;
  const later = () => setTimeout(() => refresh().finally(later), 1000 * element.dataset.live);

  async function refresh() {
    // A redirect to the sign-in is not followed. Its empty answer makes the whole page load again.
    const answer = document.hidden ? null : await fetch(location.href, { redirect: "manual" }).catch(() => null);
    if (!answer || answer.status >= 500) {
      return;
    }
    const fresh = new DOMParser().parseFromString(await answer.text(), "text/html").getElementById(element.id);
    if (!fresh) {
      location.reload();
    } else if (fresh.innerHTML !== last) {
      last = fresh.innerHTML;
      element.replaceChildren(...fresh.childNodes);
    }
  }

  later();
}

document.querySelectorAll("[data-live]").forEach(keepFresh);
