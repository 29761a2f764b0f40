// Carries actions to the server, one at a time and in order, and shows each reply.
const connection = {
  tab: crypto.getRandomValues(new Uint32Array(4)).join("-"),
  isNew: true,
  line: Promise.resolve(),
  failures: 0,
  isWaiting: false,
  refreshIsDue: false,
  typedAt: {},

  send(action, value = "", fields = {}) {
    const sentAt = performance.now();
    const delivery = this.line.then(() => this.deliver({ action, value, fields }, sentAt));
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

  async deliver(message, sentAt) {
    let reply = await this.ask(message);
    if (reply?.forgotten) {
      // The server has dropped this tab, or has restarted. The address says where it was.
      this.isNew = true;
      reply = await this.ask(message);
    }
    byId("trouble").hidden = Boolean(reply?.regions);
    if (!reply?.regions) return this.showTrouble(reply?.trouble);
    this.isNew = false;
    this.failures = 0;
    // A slow reply must not wipe what the editor has typed meanwhile.
    for (const id in reply.fills) if (this.typedAt[`wa-${id}`] > sentAt) delete reply.fills[id];
    showReply(reply);
    if (reply.waiting) this.waitForNews();
  },

  async ask(message) {
    const entries = outbox.contents(this.isNew);
    const place = this.isNew ? { ...address.fields(), origin: "", ...editBox.contents } : {};
    const dialog = document.querySelector("dialog[open]")?.dataset.name ?? "";
    const envelope = { tab: this.tab, is_new: this.isNew, entries, place, dialog };
    const reply = await this.server.answer({ ...message, ...envelope }).catch(() => null);
    if (reply?.taken) outbox.clear(reply.taken, entries);
    return reply;
  },

  showTrouble(cause) {
    const silence = "The app does not answer. Start it again, or reload to log in.";
    byId("trouble").textContent = `${cause ?? silence} What you type waits in this browser.`;
    // A reply may have been lost, so the screen is drawn afresh.
    if (!cause) this.isNew = true;
    handOff.cancel();
    clearTimeout(this.retry);
    if (++this.failures < 5) this.retry = setTimeout(() => this.refresh(), 1000 * 2 ** this.failures);
  },

  async waitForNews() {
    if (this.isWaiting) return;
    this.isWaiting = true;
    await this.server.wait(this.tab).catch(() => null);
    this.isWaiting = false;
    this.refresh();
  },
};
