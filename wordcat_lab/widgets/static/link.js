// The line to the kernel. One request is under way at a time, and changes made meanwhile replace
// one another, so a dragged slider queues no stale work and its last value always wins.

const CHUNK = 2 ** 21; // Jupyter's server drops messages above 10 MB
const REST = 350; // milliseconds of quiet before the slow parts of a page are asked for

class Link {
  constructor(model, onBusy) {
    Object.assign(this, { model, onBusy, pending: {}, sent: null, chunks: [], gesture: 0, serial: 0 });
    this.name = Math.random().toString(36).slice(2); // a panel may be on screen twice
  }

  set(changes) {
    // Quick changes of one control are one gesture, and "the last change" is the whole gesture.
    const [names, now] = [Object.keys(changes).join(), performance.now()];
    if (names !== this.lastNames || !(this.held || now - this.lastTime < 500)) this.gesture++;
    [this.lastNames, this.lastTime] = [names, now];
    for (const [name, value] of Object.entries(changes)) {
      delete this.pending[name]; // the kernel applies them in order
      this.pending[name] = value;
    }
    this.next();
  }

  hold() {
    [this.held, this.lastNames] = [true, null];
    for (const end of ["pointerup", "pointercancel"])
      window.addEventListener(end, () => (this.held = false), { once: true });
  }

  awaits(name) {
    return name in this.pending || name in (this.sent?.changes ?? {});
  }

  upload(files) {
    const chunks = files.flatMap((file, number) =>
      Array.from({ length: Math.ceil(file.size / CHUNK) || 1 }, (_, i) => ({
        file: file.name, number, blob: file.slice(i * CHUNK, (i + 1) * CHUNK),
      })),
    );
    chunks.forEach((chunk, i) => Object.assign(chunk, { index: i, total: chunks.length }));
    this.chunks.push(...chunks);
    this.next();
  }

  /** Take note of a new page. */
  receive({ answered, running }) {
    this.running = running; // the kernel is still at work, and will send another page unasked
    if (this.sent?.id === answered) this.sent = null;
  }

  async next(unfinished = false) {
    clearTimeout(this.timer);
    if (this.sent) return this.onBusy("working");
    if (this.chunks.length) {
      const { blob, ...chunk } = this.chunks.shift();
      const request = this.request({ chunk });
      const bytes = await blob.arrayBuffer().catch(() => null); // a folder, or a file that has gone
      if (!bytes) this.chunks = [];
      this.model.send(request, undefined, bytes ? [bytes] : []);
    } else if (Object.keys(this.pending).length) {
      this.model.send(this.request({ changes: this.pending, gesture: `${this.name}${this.gesture}` }));
      this.pending = {};
    } else if (unfinished) {
      const finish = () => (this.held ? this.next(true) : this.model.send(this.request({ finish: true })));
      this.timer = setTimeout(finish, REST);
      this.onBusy(this.running ? "finishing" : "resting");
    } else this.onBusy(this.running ? "finishing" : "idle");
  }

  request(content) {
    this.onBusy(content.finish ? "finishing" : "working");
    return (this.sent = { id: `${this.name}${++this.serial}`, ...content });
  }
}
