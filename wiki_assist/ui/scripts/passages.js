// Shows the passages that support a name or a claim, while it is pointed at or has the focus.
const passages = {
  source: null,

  // What a tap has shown stays until the next touch, whatever arrives on the screen meanwhile.
  pin(event) {
    this.show(event);
    this.source = null;
    this.isPinned = true;
    addEventListener("pointerdown", () => this.hide(), { once: true });
  },

  show(event) {
    if (this.isPinned) return;
    const source = event.target.closest?.("[data-passages]");
    const found = source ? JSON.parse(source.dataset.passages) : [];
    if (!found.length) return this.hide();
    const tip = byId("passages");
    tip.replaceChildren(...found.map((passage) => this.line(passage)));
    tip.hidden = false;
    tip.style.left = "0"; // or its last place would limit its width
    this.source = source;
    const box = source.getBoundingClientRect();
    // Beside the panel where there is room, so that it hides neither the field nor a suggestion.
    const beside = byId("panel").getBoundingClientRect().left - tip.offsetWidth - 6;
    const above = box.top - tip.offsetHeight - 6;
    const [left, top] = beside > 0 ? [beside, box.top] : [box.left, above > 0 ? above : box.bottom + 6];
    tip.style.left = `${Math.max(8, Math.min(left, innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${Math.min(top, innerHeight - tip.offsetHeight - 8)}px`;
  },

  line([label, text]) {
    const line = document.createElement("p");
    line.append(Object.assign(document.createElement("b"), { textContent: label }), text);
    return line;
  },

  hide() {
    byId("passages").hidden = true;
    this.isPinned = false;
    this.source = null;
  },
};
