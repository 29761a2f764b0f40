// The page's address holds the place, so that Reload, Back and a bookmark return to it.
// Gradio has its own meanings for the fields `page` and `view`.
const address = {
  isRestoring: true,

  fields() {
    return Object.fromEntries(new URLSearchParams(location.search));
  },

  show(place, title) {
    const url = new URL(location.href);
    const gradiosOwn = [...url.searchParams].filter(([name]) => name.startsWith("__"));
    url.search = new URLSearchParams([...Object.entries(place), ...gradiosOwn]);
    if (url.href !== location.href) history[this.isRestoring ? "replaceState" : "pushState"](null, "", url);
    this.isRestoring = false;
    document.title = title ? `${title} · wiki-assist` : "wiki-assist";
  },

  async restore() {
    this.isRestoring = true;
    const place = this.fields();
    const sent = place.mode === "edit-box" ? await editBox.read() : {};
    // Only the user script may say where a text comes from, never the address.
    delete place.origin;
    connection.send("go", "", { ...place, ...sent });
  },
};
