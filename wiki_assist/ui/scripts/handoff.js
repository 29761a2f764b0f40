// Opens the wiki's diff in a new tab, which says what it is waiting for until then.
const handOff = {
  isAsked: false,

  // Pop-up blockers allow a new tab only during the click, before the server has answered.
  async start() {
    if (this.name) return;
    this.name = `wiki-assist-${Date.now()}`;
    this.tab = window.open("", this.name);
    this.say("Fetching the article again, to build on its latest revision…");
    connection.line = connection.line.then(() => (this.isAsked = true));
    await connection.send("hand-off", "", { host: location.host });
  },

  follow(reply) {
    if (!this.isAsked) return;
    if (reply.hand_off) this.submit(reply.hand_off);
    else if (reply.busy) this.say(reply.busy);
    else this.cancel();
  },

  say(text) {
    if (!this.tab || this.tab.closed) return;
    const page = this.tab.document;
    page.title = "Opening the wiki's diff";
    page.documentElement.style.colorScheme = "light dark";
    page.body.style.cssText = "font: 1.1rem system-ui; padding: 20vh 2rem; text-align: center";
    page.body.textContent = text;
  },

  cancel() {
    this.tab?.close();
    Object.assign(this, { name: null, tab: null, isAsked: false });
  },

  submit({ action, fields }) {
    this.say("Waiting for the wiki to show the diff…");
    const target = this.tab && !this.tab.closed ? this.name : "_self";
    const post = document.createElement("form");
    Object.assign(post, { action, target, method: "post", enctype: "multipart/form-data", acceptCharset: "utf-8" });
    for (const [name, value] of fields) {
      post.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
    }
    document.body.append(post);
    post.submit();
    post.remove();
    Object.assign(this, { name: null, tab: null, isAsked: false });
  },
};
