// The caption, alt text and words. Keystrokes go to the outbox, with the stamp of their field.
const form = {
  state: null,
  fields: ["caption", "alt", "words"],

  keyOf(name) {
    return `wiki-assist-keys|${connection.tab}|${name}|${this.state.key}`;
  },

  // Returns whether the form is now about another image.
  show(state) {
    const isAnother = this.state?.key !== state?.key;
    this.state = state;
    for (const name of state ? this.fields : []) {
      const field = byId(name);
      const { text } = outbox.entries.get(this.keyOf(name)) ?? state.fields[name];
      field.disabled = !state.fields[name].stamp;
      if (field.value !== text) this.fill(field, text, !isAnother);
    }
    links.show(state?.links, isAnother);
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
    if (this.isFilling || !this.state) return;
    const key = this.keyOf(field.name);
    const { stamp, text: was } = this.state.fields[field.name];
    outbox.put(key, { stamp, was, ...outbox.entries.get(key), text: field.value.toWellFormed() });
    if (field.name === "caption") links.follow();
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
