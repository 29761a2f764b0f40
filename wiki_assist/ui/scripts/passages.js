// Shows the passages that support a name or a claim, while it is pointed at or has the focus.
const passages = {
  source: null,

  show(event) {
    const source = event.target.closest?.("[data-passages]");
    const found = source ? JSON.parse(source.dataset.passages) : [];
    if (!found.length) return this.hide();
    const tip = byId("passages");
    tip.replaceChildren(...found.map((passage) => this.line(passage)));
    tip.hidden = false;
    this.source = source;
    const box = source.getBoundingClientRect();
    const above = box.top - tip.offsetHeight - 6;
    tip.style.left = `${Math.max(8, Math.min(box.left, innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${above > 0 ? above : box.bottom + 6}px`;
  },

  line([label, text]) {
    const line = document.createElement("p");
    line.append(Object.assign(document.createElement("b"), { textContent: label }), text);
    return line;
  },

  hide() {
    byId("passages").hidden = true;
    this.source = null;
  },
};
