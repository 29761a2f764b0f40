// Turns clicks, submitted forms and chosen files into actions.
const localActions = {
  "hand-off": () => handOff.start(),
  "send-back": () => editBox.sendBack(),
  reopen: () => address.restore(),
  dialog(button) {
    openDialog(button.dataset.value);
    connection.refresh();
  },
  close: (button) => button.closest("dialog").close(),
  async copy(button) {
    // Browsers offer no clipboard to a page that comes from another machine without HTTPS.
    if (!navigator.clipboard) return prompt("Copy this:", button.dataset.value);
    await navigator.clipboard.writeText(button.dataset.value);
    button.dataset.label ??= button.textContent;
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = button.dataset.label), 2000);
  },
};

function press(button, keepsFocus = false) {
  const { action, value } = button.dataset;
  if (action in localActions) return localActions[action](button);
  if (button.form && button.type === "submit" && !button.form.reportValidity()) return;
  if ("closes" in button.dataset) button.closest("dialog")?.close();
  if (button.closest("#wa-open")) clearTimeout(onInput.pause);
  // At once, or an Enter that follows quickly would press this button again.
  if (button.dataset.fills) moveFocus(button.dataset.fills);
  const fields = button.form ? Object.fromEntries(new FormData(button.form)) : {};
  form.holdTypingDuring(connection.send(action, value, keepsFocus ? { keep_focus: "1" } : fields));
}

// These may be pressed fast on purpose. Any other button may have become another by the second press.
const canRepeat = (control) => ["skip", "undo", "select"].includes(control.dataset.action);

function onClick(event) {
  const [target] = event.composedPath(); // the article's own element, within its shadow tree
  const button = target.closest("[data-action]:not(select, input)");
  if (target.matches("dialog") && event.detail < 2) target.close();
  if (!button) return;
  event.preventDefault();
  // A finger cannot point, so a tap on a name shows its source and takes nothing.
  const isTap = event.pointerType === "touch" || isNarrow();
  if (isTap && target.matches(".wa-text mark")) return passages.pin(event);
  if (event.detail < 2 || canRepeat(button)) press(button);
}

async function onChange({ target }) {
  const action = target.dataset.action;
  if (!action) return;
  if (target.type !== "file") return connection.send(action, target.value, { about: target.name });
  const [file] = target.files;
  if (!file) return;
  // The server words the refusal, since it knows the limit.
  const uploaded = await connection.upload(file).catch(() => null);
  target.value = "";
  connection.send(action, uploaded?.path ?? "", { name: file.name, about: byId("text-words").value });
}

function onInput({ target }) {
  connection.typedAt[target.id] = performance.now();
  if (form.fields.map(byId).includes(target)) form.store(target);
  keepPastedText(target);
  if (target !== byId("box")) return;
  clearTimeout(onInput.pause);
  onInput.pause = setTimeout(() => connection.send("type-title", target.value), 200);
}

// A one-line box would join the lines of a pasted list.
function onPaste(event) {
  const titles = event.clipboardData.getData("text").trim();
  if (event.target !== byId("box") || !titles.includes("\n")) return;
  event.preventDefault();
  connection.send("list-titles", "", { titles });
}

window.startWikiAssist = (server, upload) => {
  Object.assign(connection, { server, upload });
  const app = byId("app");
  app.addEventListener("click", onClick);
  app.addEventListener("submit", (event) => event.preventDefault());
  app.addEventListener("change", onChange);
  app.addEventListener("input", onInput);
  app.addEventListener("paste", onPaste);
  app.addEventListener("beforeinput", (event) => form.hold(event));
  app.addEventListener("pointerover", (event) => passages.show(event));
  app.addEventListener("focusin", (event) => passages.show(event));
  document.addEventListener("keydown", onKey);
  addEventListener("popstate", () => address.restore());
  // The server drops idle tabs, and one that is being looked at is not idle.
  setInterval(() => document.hidden || connection.refresh(), 60_000);
  addEventListener("focus", () => connection.isNew || connection.send("come-back"));
  app.classList.toggle("wa-mac", isMac);
  for (const field of byId("text-form").querySelectorAll("[name]")) {
    outbox.attempt(() => (field.value = sessionStorage.getItem(field.id) ?? ""));
  }
  editBox.greet();
  address.restore();
};
