// What only the browser can do: keep accepted work, and open the wiki's diff.
window.wikiAssist = {
  key: null,

  opened(state) {
    const { key, title } = JSON.parse(state || "{}");
    if (!key) return;
    this.key = key;
    const url = new URL(location.href);
    url.searchParams.set("article", title);
    history.replaceState(null, "", url);
  },

  // An empty answer tells the server to go on with its own copy.
  load() {
    try {
      return localStorage.getItem(this.key) ?? '{"format_version": 1, "changes": []}';
    } catch {
      return "";
    }
  },

  save(state) {
    const { key, value } = JSON.parse(state || "{}");
    if (!key) return;
    try {
      if (value) localStorage.setItem(key, value);
      else localStorage.removeItem(key);
    } catch {
      this.load = () => "";
      alert("This browser cannot store your changes, so a reload would lose them.");
    }
  },

  // Pop-up blockers allow a new tab only during the click, before the server has answered.
  reserveTab() {
    this.tabName = `wiki-assist-${Date.now()}`;
    this.tab = window.open("", this.tabName);
  },

  handOff(state) {
    const { action, fields } = JSON.parse(state || "{}");
    if (!action) return void this.tab?.close();
    const form = Object.assign(document.createElement("form"), {
      action,
      method: "post",
      enctype: "multipart/form-data",
      acceptCharset: "utf-8",
      target: this.tab ? this.tabName : "_self",
    });
    for (const [name, value] of fields) {
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    }
    document.body.append(form);
    form.submit();
    form.remove();
  },

  reveal(id) {
    const element = document.getElementById(id);
    const top = element?.getBoundingClientRect().top;
    if (top < 0 || top > innerHeight * 0.7) element.scrollIntoView({ behavior: "smooth" });
  },
};
