// The browser's copy of the editor's work. The server holds a mirror, and is sent what differs.
const storage = {
  entries: new Map(),
  mirrored: new Map(),
  works: true,

  // Read anew each time, so that two tabs on one article keep each other's work.
  read() {
    this.attempt(() => {
      const ours = Object.entries(localStorage).filter(([key]) => key.startsWith("wiki-assist"));
      this.entries = new Map(ours);
    });
  },

  write(key, value) {
    if (value === null) this.entries.delete(key);
    else this.entries.set(key, value);
    this.attempt(() => (value === null ? localStorage.removeItem(key) : localStorage.setItem(key, value)));
  },

  takeChanges() {
    this.read();
    const keys = new Set([...this.entries.keys(), ...this.mirrored.keys()]);
    const changed = [...keys].filter((key) => this.entries.get(key) !== this.mirrored.get(key));
    this.mirrored = new Map(this.entries);
    return Object.fromEntries(changed.map((key) => [key, this.entries.get(key) ?? null]));
  },

  applyChanges(changes) {
    for (const [key, value] of Object.entries(changes)) {
      this.write(key, value);
      if (value === null) this.mirrored.delete(key);
      else this.mirrored.set(key, value);
    }
  },

  attempt(step) {
    try {
      if (this.works) step();
    } catch {
      this.works = false;
      byId("no-storage").hidden = false;
    }
  },
};
