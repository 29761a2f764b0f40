// Finds the images and headings in the wiki's rendering, and shows pending captions in place.
const article = {
  pictures: new Map(),
  frames: "figure, .thumbinner, .gallerybox, .tsingle, td",
  captions: "figcaption, .thumbcaption, .gallerytext, .infobox-caption",

  prepare() {
    this.pictures = Map.groupBy(byId("article").querySelectorAll("img"), (image) => this.fileOf(image));
    this.marked = null;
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
    const page = byId("article");
    for (const added of page.querySelectorAll(".wa-pending-caption, .wa-add")) added.remove();
    for (const hidden of page.querySelectorAll(".wa-superseded")) hidden.classList.remove("wa-superseded");
    const unused = new Map([...this.pictures].map(([file, images]) => [file, [...images]]));
    for (const mark of marks.images) {
      const image = unused.get(mark.file)?.shift();
      if (image) this.markImage(image, mark);
    }
    for (const section of marks.sections) this.offerImage(section);
  },

  // Apart from the marks, since setting those lays the whole article out again.
  choose(key) {
    for (const image of byId("article").querySelectorAll("img[data-action]")) {
      image.classList.toggle("wa-chosen", image.dataset.value === key);
    }
  },

  markImage(image, mark) {
    Object.assign(image.dataset, { action: "select", value: mark.key });
    if (mark.caption === null) return;
    const caption = document.createElement("div");
    caption.className = mark.unconfirmed ? "wa-pending-caption wa-unconfirmed" : "wa-pending-caption";
    caption.textContent = mark.caption;
    const old = image.closest(this.frames)?.querySelector(this.captions);
    old?.classList.add("wa-superseded");
    (old ?? image.closest("a") ?? image).after(caption);
  },

  offerImage({ anchor, label, index }) {
    const heading = anchor ? this.headingOf(anchor) : byId("article").querySelector(".wa-title");
    const button = document.createElement("button");
    Object.assign(button, { className: "wa-add", tabIndex: -1, textContent: "+ Add an image" });
    Object.assign(button.dataset, { action: "find", value: index });
    button.setAttribute("aria-label", `Add an image to ${label}`);
    heading?.append(button);
  },

  headingOf(anchor) {
    return document.getElementById(`wiki-${anchor.replaceAll(" ", "_")}`)?.closest("h1, h2, h3, h4, h5, h6");
  },

  reveal() {
    const pane = byId("reading");
    const target = pane.querySelector(".wa-chosen") ?? this.headingOf(byId("app").dataset.section ?? "");
    const top = target ? target.getBoundingClientRect().top - pane.getBoundingClientRect().top : -pane.scrollTop;
    if (top < 0 || top > pane.clientHeight * 0.6) pane.scrollTop += top - pane.clientHeight * 0.2;
  },
};
