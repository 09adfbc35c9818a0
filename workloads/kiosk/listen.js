// Runs before the page's own script. A stream can die without closing, and the page's watch on it can fail too.
globalThis.EventSource = class extends EventSource {
  constructor(...given) {
    super(...given);
    for (const name of ["house", "heartbeat"]) {
      this.addEventListener(name, () => {
        globalThis.kioskHeard = Date.now();
      });
    }
  }
};
