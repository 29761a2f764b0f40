// Completes a link's title as it is typed into the caption, and warns of disambiguation pages.
const links = {
  offer: null,
  chosen: 0,
  ambiguous: new Set(),

  // The link that the caret is in, or has just left.
  atCaret() {
    const field = byId("caption");
    const link = /\[\[([^[\]|\n]*)(\|[^[\]]*|(?:\|[^[\]]*)?\]\])?$/.exec(field.value.slice(0, field.selectionStart));
    return link && { title: link[1], start: link.index + 2, isOpen: !link[2] };
  },

  follow() {
    const link = this.atCaret();
    clearTimeout(this.pause);
    if (link && link.title !== this.offer?.typed) {
      this.pause = setTimeout(() => connection.send("type-link", link.title), 300);
    }
    this.draw();
  },

  show(offer, isAnotherImage) {
    if (offer && offer.typed !== this.offer?.typed) this.chosen = 0;
    this.offer = isAnotherImage ? null : (offer ?? this.offer);
    for (const title of offer?.ambiguous ?? []) this.ambiguous.add(title);
    this.draw();
  },

  get titles() {
    const link = document.activeElement === byId("caption") && this.atCaret();
    if (!link?.isOpen || !this.offer || this.offer.isClosed) return [];
    // Until the next offer comes, the last one is narrowed.
    const isCurrent = link.title === this.offer.typed;
    return this.offer.titles.filter((title) => isCurrent || title.toLowerCase().includes(link.title.toLowerCase()));
  },

  draw() {
    const field = byId("caption");
    const list = element("div", "", { role: "listbox", id: "wa-link-titles", ariaLabel: "Titles to link" });
    for (const [place, title] of this.titles.entries()) {
      const option = element("div", "wa-row", { role: "option", id: `wa-link-${place}`, ariaSelected: place === this.chosen });
      option.append(title);
      if (this.ambiguous.has(title)) option.append(element("span", "wa-badge", { textContent: "disambiguation" }));
      else if (this.offer.own.includes(title)) option.append(element("span", "wa-quiet", { textContent: "linked in this article" }));
      // On the press, since the caption would have lost the focus by the click.
      option.onmousedown = (event) => this.take(title, event);
      list.append(option);
    }
    const linked = [...field.value.matchAll(/\[\[([^[\]|]+)[|\]]/g)].map(([, title]) => title[0].toUpperCase() + title.slice(1));
    const warnings = [...this.ambiguous].filter((title) => linked.includes(title)).map((title) =>
      element("p", "wa-note", { textContent: `“${title}” is a disambiguation page. Link the article that you mean.` }));
    this.box().replaceChildren(...(list.children.length ? [list] : []), ...warnings);
    if (list.isConnected) list.scrollIntoView({ block: "nearest" });
    field.ariaActiveDescendantElement = list.children[this.chosen] ?? null;
  },

  box() {
    if (byId("links")) return byId("links");
    const field = byId("caption");
    field.after(element("div", "wa-stack wa-close", { id: "wa-links", ariaLive: "polite" }));
    field.addEventListener("keydown", (event) => this.onKey(event));
    field.addEventListener("blur", () => this.draw());
    return byId("links");
  },

  onKey(event) {
    const titles = this.titles;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!titles.length || event.isComposing || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === "Tab") return this.take(titles[this.chosen] ?? titles[0], event);
    if (step) this.chosen = (this.chosen + step + titles.length) % titles.length;
    else if (event.key === "Escape") this.offer.isClosed = true;
    else return;
    event.preventDefault();
    event.stopPropagation();
    this.draw();
  },

  take(title, event) {
    event.preventDefault();
    event.stopPropagation();
    const field = byId("caption");
    const link = this.atCaret();
    const [rest, closing] = /^(?:[^[\]|]*(?=\]\]|\|))?(\]\]|\|)?/.exec(field.value.slice(field.selectionStart));
    // A qualifier in brackets is piped away.
    const label = /^(.+) \(.+\)$/.exec(title)?.[1];
    field.setSelectionRange(link.start, field.selectionStart + rest.length);
    document.execCommand("insertText", false, closing === "|" ? `${title}|` : label ? `${title}|${label}]]` : `${title}]]`);
  },
};

const element = (tag, className, properties) => Object.assign(document.createElement(tag), { className, ...properties });
