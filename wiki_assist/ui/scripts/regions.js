// Puts the server's HTML into the page, and keeps the focus, open folds and half-typed inputs.
const byId = (id) => document.getElementById(`wa-${id}`);
const isNarrow = () => matchMedia("(max-width: 900px)").matches;

function showReply(reply) {
  Object.assign(byId("app").dataset, reply.modes);
  for (const [name, html] of Object.entries(reply.regions)) {
    if (name === "article") article.show(html);
    else replaceRegion(byId(name), html);
  }
  const isAnotherImage = form.show(reply.form);
  article.mark(reply.marks);
  article.choose(reply.modes.image);
  if (isAnotherImage || "article" in reply.regions) article.reveal();
  if (isAnotherImage) revealSelection();
  if (reply.place) address.show(reply.place, reply.title);
  for (const [id, text] of Object.entries(reply.fills ?? {})) fillField(byId(id), text);
  if (reply.regions["text-drafts"] && isNarrow()) byId("text-drafts").scrollIntoView({ block: "nearest" });
  handOff.follow(reply);
  if (reply.edit_box) editBox.deliver(reply.edit_box);
  if (reply.dialog) openDialog(reply.dialog);
  if (reply.focus) moveFocus(reply.focus);
}

function replaceRegion(region, html) {
  const nameOf = (control) => control.id || control.name || `${control.dataset.action}|${control.dataset.value}`;
  if (region.contains(passages.source)) passages.hide();
  const focused = region.contains(document.activeElement) && document.activeElement;
  const folds = [...region.querySelectorAll("details[id]")];
  const typedIn = [...region.querySelectorAll("input")].filter((input) => input.value !== input.defaultValue);
  const scrolled = [...region.querySelectorAll(".wa-scrolls")].map((box) => box.scrollTop);
  region.innerHTML = html;
  region.querySelectorAll(".wa-scrolls").forEach((box, index) => (box.scrollTop = scrolled[index] ?? 0));
  for (const fold of folds) document.getElementById(fold.id)?.toggleAttribute("open", fold.open);
  const controls = [...region.querySelectorAll("button, input, select, summary, [tabindex='0']")];
  const twinOf = (old) => controls.find((control) => nameOf(control) === nameOf(old));
  for (const old of typedIn) {
    const twin = twinOf(old);
    if (twin?.defaultValue === old.defaultValue && old.type !== "file") twin.value = old.value;
  }
  if (!focused) return;
  const twin = twinOf(focused);
  const heir = twin && !twin.disabled ? twin : (region.closest("dialog") ?? byId("panel"));
  heir.focus({ preventScroll: true });
  if (heir === twin && heir.type === "text") heir.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

function fillField(field, text) {
  if (!field) return;
  field.value = text;
  keepPastedText(field);
}

// A pasted text belongs to no article, so it stays with its tab.
function keepPastedText(field) {
  if (field.closest("#wa-text-form") && field.name) outbox.attempt(() => sessionStorage.setItem(field.id, field.value));
}

function revealSelection() {
  byId("panel").scrollTop = 0;
  const current = byId("images").querySelector("[aria-current]");
  if (!isNarrow()) current?.scrollIntoView({ block: "nearest" });
}

function moveFocus(name) {
  const control = byId(name);
  if (document.querySelector("dialog[open]")) return;
  // On a phone, focus in a field would raise the keyboard over the picture.
  if (isNarrow() && byId("panel").contains(control)) byId("panel").scrollIntoView();
  else control?.focus({ preventScroll: true });
}

function openDialog(name) {
  const dialog = byId(`${name}-dialog`);
  for (const open of document.querySelectorAll("dialog[open]")) if (open !== dialog) open.close();
  if (dialog && !dialog.open) dialog.showModal();
}
