// Shows the wiki's rendering with its own styles, and the pending captions in their places.
// It stands in a shadow tree, so that those styles cannot reach the app, nor the app's reach it.
const article = {
  pictures: new Map(),
  captions: "figcaption, .thumbcaption, .gallerytext, .infobox-caption",
  ownFrames: "figure, .tsingle, .gallerybox, .thumbinner, td",
  frameOf: { thumb: "figure, .thumbinner", frame: "figure, .thumbinner", gallery: ".gallerybox" },

  get root() {
    return byId("article").shadowRoot ?? byId("article").attachShadow({ mode: "open" });
  },

  show(html) {
    const [own, theirs] = [new CSSStyleSheet(), new CSSStyleSheet()];
    this.root.innerHTML = html;
    own.replaceSync(ARTICLE_STYLE);
    theirs.replaceSync(this.root.firstElementChild?.dataset.style ?? "");
    this.clean(theirs);
    this.root.adoptedStyleSheets = [own, theirs];
    this.pictures = Map.groupBy(this.root.querySelectorAll("img"), (image) => this.fileOf(image));
    this.sections = new Map();
    let heading = null;
    for (const one of this.root.querySelectorAll("img, :is(h1, h2, h3, h4, h5, h6):not(.wa-title)")) {
      if (one.matches("img")) this.sections.set(one, heading);
      else heading = one;
    }
    this.marked = null;
  },

  // Keeps plain and conditional rules, less whatever could fetch something.
  clean(group) {
    for (const [index, rule] of [...[...(group.cssRules ?? [])].entries()].reverse()) {
      const isPlain = rule instanceof CSSStyleRule;
      if (!isPlain && !(rule instanceof CSSConditionRule)) group.deleteRule(index);
      else this.clean(rule);
      if (!isPlain) continue;
      for (const name of [...rule.style]) {
        // A shorthand that holds a variable gives no value for its parts, so the whole is read.
        const value = rule.style.getPropertyValue(name) || rule.style.cssText;
        if (/(url|src|image|image-set)\(|\\[^]*\(/i.test(value)) rule.style.removeProperty(name);
      }
      // A page's own background is a light one, also where the app is dark.
      const hasGround = /background(-color)?: (?!transparent|none|inherit|initial)/.test(rule.style.cssText);
      if (hasGround && !rule.style.color) rule.style.color = "#1c1f24";
      if (hasGround) rule.style.setProperty("--accent", "#2a55b8");
    }
  },

  // A picture's address ends in HASH/HASH/NAME, and a thumbnail's goes on with its width.
  fileOf(image) {
    const name = image.src.match(/\/[0-9a-f]\/[0-9a-f]{2}\/([^/?]+)/)?.[1] ?? "";
    try {
      return decodeURIComponent(name).replaceAll("_", " ");
    } catch {
      return name;
    }
  },

  mark(marks) {
    if (this.marked === JSON.stringify(marks)) return;
    this.marked = JSON.stringify(marks);
    for (const added of this.root.querySelectorAll(".wa-pending-caption, .wa-add")) added.remove();
    for (const hidden of this.root.querySelectorAll(".wa-superseded")) hidden.classList.remove("wa-superseded");
    for (const image of this.root.querySelectorAll("img[data-action]")) delete image.dataset.action;
    for (const mark of marks.images) {
      const free = (this.pictures.get(mark.file) ?? []).filter((image) => !image.dataset.action);
      const [image] = free.sort((one, other) => this.fit(other, mark) - this.fit(one, mark));
      if (image) this.markImage(image, mark);
    }
    for (const section of marks.sections) this.offerImage(section);
  },

  // Templates show files too, such as flags and map pins, that are not among the article's images.
  fit(image, mark) {
    const isIcon = image.closest(".flagicon") || Number(image.getAttribute("width")) < 30;
    const isFramed = image.closest(this.frameOf[mark.kind] ?? "*") && !image.matches(".notpageimage");
    const isInSection = this.sections.get(image) === (this.headingOf(mark.section) ?? null);
    return 4 * isInSection + 2 * Boolean(isFramed) + !isIcon;
  },

  // Apart from the marks, since setting those lays the whole article out again.
  choose(key) {
    for (const image of this.root.querySelectorAll("img[data-action], .wa-chosen")) {
      image.classList.toggle("wa-chosen", Boolean(image.dataset.action) && image.dataset.value === key);
    }
  },

  markImage(image, mark) {
    Object.assign(image.dataset, { action: "select", value: mark.key });
    if (mark.caption === null) return;
    const old = this.captionOf(image, mark);
    if (old?.matches(".wa-superseded")) return; // another image of the same footer has done it
    const caption = document.createElement("div");
    caption.className = mark.unconfirmed ? "wa-pending-caption wa-unconfirmed" : "wa-pending-caption";
    caption.textContent = mark.caption;
    old?.classList.add("wa-superseded");
    const group = mark.shared && image.closest(".thumbinner, td");
    if (!old && group) group.append(caption);
    else (old ?? image.closest("a") ?? image).after(caption);
  },

  // A template may put a caption anywhere near its image, so its words are looked for first.
  captionOf(image, mark) {
    const letters = (text) => text.replace(/\[[^\]]*\]|[^\p{L}\p{N}]/gu, "");
    const isOwn = (one) => !mark.shared || !one.closest(".tsingle");
    const framed = mark.shared ? ".thumbinner, td" : this.ownFrames;
    const byClass = [...(image.closest(framed)?.querySelectorAll(this.captions) ?? [])].filter(isOwn);
    const old = letters(mark.old);
    const saysIt = (one) => old && letters(one.textContent) === old && !one.contains(image) && isOwn(one);
    if (mark.kind in this.frameOf || byClass.some(saysIt)) return byClass.find(saysIt) ?? byClass[0];
    for (let around = image, steps = 0; steps < 8 && (around = around.parentElement); steps++) {
      const found = [...around.querySelectorAll("div, td, p, small")].findLast(saysIt);
      if (found) return found;
    }
    return byClass[0];
  },

  offerImage([anchor, label, index]) {
    const heading = anchor ? this.headingOf(anchor) : this.root.querySelector(".wa-title");
    const button = document.createElement("button");
    Object.assign(button, { className: "wa-add", tabIndex: -1, textContent: "+ Add an image" });
    Object.assign(button.dataset, { action: "find", value: index });
    button.setAttribute("aria-label", `Add an image to ${label}`);
    heading?.append(button);
  },

  headingOf(anchor) {
    return this.root.getElementById(`wiki-${anchor.replaceAll(" ", "_")}`)?.closest("h1, h2, h3, h4, h5, h6");
  },

  reveal() {
    const pane = byId("reading");
    const target = this.root.querySelector(".wa-chosen") ?? this.headingOf(byId("app").dataset.section ?? "");
    const top = target ? target.getBoundingClientRect().top - pane.getBoundingClientRect().top : -pane.scrollTop;
    if (top < 0 || top > pane.clientHeight * 0.6) pane.scrollTop += top - pane.clientHeight * 0.2;
  },
};
