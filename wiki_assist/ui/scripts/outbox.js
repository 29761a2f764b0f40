// Keystrokes that the server has not stored yet. They wait in localStorage, which outlasts the tab.
const outbox = {
  entries: new Map(),

  put(key, keystrokes) {
    this.entries.set(key, keystrokes);
    this.attempt(() => localStorage.setItem(key, JSON.stringify(keystrokes)));
  },

  // A new tab also brings what closed tabs and earlier releases have left.
  contents(withLeftovers) {
    const found = (withLeftovers && this.attempt(() => Object.entries(localStorage))) || [];
    const left = found.filter(([key]) => key.startsWith("wiki-assist"));
    const own = [...this.entries].map(([key, keystrokes]) => [key, JSON.stringify(keystrokes)]);
    return Object.fromEntries([...left, ...own].map((entry) => entry.map((text) => text.toWellFormed())));
  },

  // What was typed while the message was on its way goes with the next.
  clear(taken, sent) {
    for (const key of taken) {
      const now = this.entries.get(key);
      if (now && JSON.stringify(now) !== sent[key]) {
        this.put(key, { ...now, was: JSON.parse(sent[key]).text });
      } else {
        this.entries.delete(key);
        this.attempt(() => localStorage.getItem(key) === sent[key] && localStorage.removeItem(key));
      }
    }
  },

  // Storage may be full or turned off. The server's copy is the one that counts.
  attempt(step) {
    try {
      return step();
    } catch {
      return null;
    }
  },
};
