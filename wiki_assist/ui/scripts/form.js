// The caption, alt text and words. Each keystroke is stored at once, under its image's own key.
const form = {
  key: null,
  fields: ["caption", "alt", "words"],

  typed() {
    try {
      return JSON.parse(storage.entries.get(this.key)) ?? {};
    } catch {
      return {};
    }
  },

  // Returns whether the form is now about another image.
  show(state) {
    const isAnother = this.key !== (state?.key ?? null);
    this.key = state?.key ?? null;
    for (const name of state ? this.fields : []) {
      const field = byId(name);
      const text = this.typed()[name] ?? state.accepted[name] ?? "";
      field.disabled = !state.editable.includes(name);
      if (field.value !== text) this.fill(field, text, !isAnother);
    }
    return isAnother;
  },

  // Inserted as if typed, so that Ctrl+Z brings back what a suggestion has replaced.
  fill(field, text, isUndoable) {
    if (isUndoable && text && field === document.activeElement) {
      this.isFilling = true;
      field.select();
      document.execCommand("insertText", false, text);
      this.isFilling = false;
    }
    if (field.value !== text) field.value = text;
  },

  store(field) {
    if (this.isFilling || !this.key) return;
    storage.write(this.key, JSON.stringify({ ...this.typed(), format_version: 1, [field.name]: field.value }));
    clearTimeout(this.pause);
    this.pause = setTimeout(() => connection.refresh(), field.name === "words" ? 700 : 120);
  },

  // What is typed while the server moves on is meant for the next image, so it waits for that.
  async holdTypingDuring(delivery) {
    const held = (this.held = []);
    await delivery;
    if (this.held === held) this.held = null;
    this.isReplaying = true;
    for (const [command, text] of held) document.execCommand(command, false, text);
    this.isReplaying = false;
  },

  hold(event) {
    if (!this.held || this.isFilling || this.isReplaying || !event.cancelable) return;
    if (!this.fields.map(byId).includes(event.target)) return;
    event.preventDefault();
    if (event.data) this.held.push(["insertText", event.data]);
    else if (event.inputType === "deleteContentBackward") this.held.push(["delete"]);
  },
};
