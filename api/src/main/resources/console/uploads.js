// Forms that send a file.
import { clearMistakes } from "./mistakes.js";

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

/** Offers a chosen file's name as the name, unless one was typed; and its first line as the columns. */
document.addEventListener("change", async ({ target }) => {
  const file = target.files?.[0];
  if (!file) {
    return;
  }
  clearMistakes(target.form);
  const name = target.form.querySelector("[name=name]:not([type=hidden])");
  if (name && (!name.value || name.value === name.dataset.offered)) {
    name.value = name.dataset.offered = file.name.replace(/\..*/, "").replace(/[^\w-]+/g, "-");
  }
  if (target.dataset.header) {
    const header = (/\.(xlsx|gz)$/i.test(file.name) ? "" : await file.slice(0, 1 << 16).text()).split(/\r?\n/)[0];
    document.getElementById(target.dataset.header).replaceChildren(...header.split(/[,;\t]/).map((cell) => new Option(cell.replaceAll('"', ""))));
  }
});
