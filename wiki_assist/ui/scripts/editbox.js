// Talks to the user script in the wiki's tab that opened this one. The server judges its origin.
const editBox = {
  contents: {},
  patienceMilliseconds: 4000,

  // Resolves with the opener's next message, or with nothing. No text is ever sent to "*".
  exchange(message, origin) {
    return new Promise((resolve) => {
      const finish = (event) => {
        removeEventListener("message", listen);
        resolve(event);
      };
      const listen = (event) => {
        const isExpected = event.source === opener && [event.origin, "*"].includes(origin);
        if (isExpected && event.data?.wikiAssist) finish(event);
      };
      if (!opener || opener.closed) return resolve(null);
      addEventListener("message", listen);
      setTimeout(() => finish(null), this.patienceMilliseconds);
      opener.postMessage({ wikiAssist: 1, ...message }, origin);
    });
  },

  greet() {
    opener?.postMessage({ wikiAssist: 1, type: "ready" }, "*");
  },

  async read() {
    const event = await this.exchange({ type: "ask" }, "*");
    if (event?.data.type !== "text") return {};
    const { title, text } = event.data;
    return (this.contents = { origin: event.origin, title: String(title), text: String(text) });
  },

  async sendBack() {
    connection.send("send-back", "", await this.read());
  },

  async deliver({ origin, ...change }) {
    const event = await this.exchange({ type: "change", ...change }, origin);
    await connection.send("sent-back", event?.data.type ?? "");
    if (event?.data.type === "done") close();
  },
};
