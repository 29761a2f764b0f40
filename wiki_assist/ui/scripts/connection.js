// Carries actions to the server, one at a time and in order, and shows each reply.
const connection = {
  tab: crypto.getRandomValues(new Uint32Array(4)).join("-"),
  isNew: true,
  line: Promise.resolve(),
  isWaiting: false,
  refreshIsDue: false,

  send(action, value = "", fields = {}) {
    const delivery = this.line.then(() => this.deliver({ action, value, fields }));
    this.line = delivery.catch(reportError);
    return this.line;
  },

  // However fast the editor types, at most one refresh stands in the line.
  refresh() {
    if (this.refreshIsDue) return;
    this.refreshIsDue = true;
    this.line = this.line.then(() => (this.refreshIsDue = false));
    this.send("refresh");
  },

  async deliver(message) {
    let reply = await this.ask(message);
    if (reply?.forgotten) {
      // The server has restarted. The address and the storage hold all that it needs.
      this.isNew = true;
      reply = await this.ask(message);
    }
    byId("no-server").hidden = Boolean(reply?.regions);
    if (!reply?.regions) {
      this.isNew = true;
      return handOff.cancel();
    }
    showReply(reply);
    if (reply.waiting) this.waitForNews();
  },

  async ask(message) {
    if (this.isNew) storage.mirrored.clear();
    const envelope = { tab: this.tab, is_new: this.isNew, storage: storage.takeChanges() };
    const place = this.isNew ? { ...address.fields(), origin: "", ...editBox.contents } : {};
    this.isNew = false;
    const dialog = document.querySelector("dialog[open]")?.dataset.name ?? "";
    return this.server.answer({ ...message, ...envelope, place, dialog }).catch(() => null);
  },

  async waitForNews() {
    if (this.isWaiting) return;
    this.isWaiting = true;
    await this.server.wait(this.tab).catch(() => null);
    this.isWaiting = false;
    this.refresh();
  },
};
