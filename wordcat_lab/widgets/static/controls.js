// The parts of a page that keep state of their own. Each has an `element` and `update(props)`.
// A control takes its value from the kernel only when no change of its own is under way.

class Slider {
  constructor(link, { name, label }) {
    Object.assign(this, { link, name });
    this.range = htmlNode("input", {
      type: "range", min: 0, step: 1, "aria-label": label,
      oninput: () => this.choose(this.stops[this.range.value]),
      onpointerdown: () => link.hold(),
    });
    this.box = htmlNode("input.wc-input.wc-number", {
      type: "text", inputmode: "decimal", "aria-label": `${label}, exact value`,
      onchange: () => this.choose(this.parse(this.box.value)),
      oninput: () => (this.typing = true),
      onblur: () => (this.typing = false),
    });
    [this.title, this.note] = [htmlNode("span"), htmlNode("div.wc-note")];
    this.zone = htmlNode("div.wc-zone");
    this.element = htmlNode(
      "div.wc-slider", { "data-control": name },
      htmlNode("label", {}, this.title, this.box),
      htmlNode("div.wc-track", {}, this.zone, this.range),
      this.note,
    );
  }

  /** What is not a number goes to the kernel as typed, and comes back with the reason. */
  parse(text) {
    const bare = text.trim().replace(/[,\s](?=\d{3}\b)/g, "").replace(",", ".");
    if (this.stops.includes(null) && ["", this.off].includes(bare)) return null;
    return bare && Number.isFinite(Number(bare)) ? Number(bare) : text;
  }

  /** Where a value lies along the stops, in stops. */
  place(value) {
    if (value === null) return this.stops.indexOf(null);
    const numbers = this.stops.filter((stop) => stop !== null);
    const above = numbers.findIndex((stop) => stop >= value);
    if (above <= 0) return above ? numbers.length - 1 : 0;
    return above - (numbers[above] - value) / (numbers[above] - numbers[above - 1]);
  }

  show(value) {
    this.typing = false;
    this.box.value = value === null ? this.off : value.toLocaleString("en", { maximumFractionDigits: 6 });
    this.range.value = Math.round(this.place(value));
    this.range.setAttribute("aria-valuetext", this.box.value);
  }

  choose(value) {
    this.show(value);
    this.link.set({ [this.name]: value });
  }

  update({ label, help, stops, value, note, zone, off }) {
    Object.assign(this, { stops, off });
    this.range.max = stops.length - 1;
    this.title.replaceChildren(htmlNode("b", {}, label), " ", htmlNode("span.wc-muted", {}, help));
    this.title.title = `${label}: ${help}`;
    this.note.textContent = this.note.title = note;
    const [from, to] = (zone ?? [0, 0]).map((end) => (100 * this.place(end)) / (stops.length - 1 || 1));
    this.zone.style.cssText = `--from: ${from}; --to: ${to}`;
    this.zone.hidden = !(to > from);
    if (!this.link.awaits(this.name) && !this.typing) this.show(value);
  }
}

class Select {
  constructor(link, { name, label }) {
    Object.assign(this, { link, name });
    this.menu = htmlNode("select.wc-input", {
      "aria-label": label,
      onchange: () => link.set({ [name]: this.options[this.menu.selectedIndex][0] }),
    });
    this.element = htmlNode("label.wc-field", { "data-control": name }, htmlNode("span", {}, label), this.menu);
  }

  update({ options, value, help }) {
    this.element.title = help;
    if (this.link.awaits(this.name)) return;
    if (!same(options, this.options)) this.menu.replaceChildren(...options.map(([, text]) => new Option(text)));
    this.options = options;
    this.menu.selectedIndex = options.findIndex(([option]) => same(option, value));
  }
}

class Check {
  constructor(link, { name, label }) {
    Object.assign(this, { link, name });
    this.box = htmlNode("input", { type: "checkbox", onchange: () => link.set({ [name]: this.box.checked }) });
    this.element = htmlNode("label.wc-field", { "data-control": name }, this.box, label);
  }

  update({ value, help }) {
    this.element.title = help;
    if (!this.link.awaits(this.name)) this.box.checked = value;
  }
}

class TextBox {
  constructor(link, { name, label, live }) {
    Object.assign(this, { link, name });
    const send = () => {
      this.typing = false;
      link.set({ [name]: this.element.value });
    };
    this.element = htmlNode("input.wc-input.wc-text", {
      type: live ? "search" : "text", placeholder: label, "aria-label": label, dir: "auto", "data-control": name,
      oninput: () => (live ? send() : (this.typing = true)),
      onchange: () => live || send(),
    });
  }

  update({ value }) {
    if (!this.link.awaits(this.name) && !this.typing && this.element.value !== value) this.element.value = value;
  }
}

class Code {
  constructor() {
    this.code = htmlNode("code");
    const copy = toolButton("Copy", "Copy the call", async () => {
      getSelection().selectAllChildren(this.code);
      await navigator.clipboard?.writeText(this.code.textContent).catch(() => {}); // it stays selected
    });
    this.element = htmlNode("div.wc-call", {}, this.code, copy);
  }

  update({ text }) {
    if (this.code.textContent !== text) this.code.textContent = text;
  }
}

class Upload {
  constructor(link) {
    const input = htmlNode("input", {
      type: "file", multiple: "", "aria-label": "Files to upload",
      onchange: () => {
        link.upload([...input.files]);
        input.value = "";
      },
    });
    this.element = htmlNode("label.wc-drop", {}, "Drop files here, or click to choose them", input);
  }

  update() {}
}

class Paste {
  constructor(link) {
    const area = htmlNode("textarea.wc-input", { rows: 5, dir: "auto", "aria-label": "Text to load" });
    const load = () => link.upload([new File([area.value], "pasted.txt")]);
    this.element = htmlNode("div.wc-paste", {}, area, toolButton("Load this text", "Load this text", load));
  }

  update() {}
}

class Graph {
  constructor(link) {
    this.element = htmlNode("div.wc-fill");
    this.view = new GraphView(this.element, {
      onWord: (word) => link.set({ pick: [word] }),
      onArc: (a, b) => link.set({ pick: [a, b] }),
      onOpen: (word) => link.set({ around: word }),
      onCategory: (category) => link.set({ category }),
    });
  }

  update({ data, selected }) {
    if (!same(data, this.data)) this.view.update((this.data = data));
    this.view.select(...selected);
  }
}

class Tree {
  constructor(link) {
    this.element = htmlNode("div.wc-fill");
    this.view = new DendrogramView(this.element, {
      search: false,
      onCluster: (node) => link.set({ node: node.id }),
      onWord: (word) => link.set({ word }),
    });
    this.view.notice.parentNode.prepend((this.search = new TextBox(link, { name: "word", label: "Find a word", live: true })).element);
  }

  update({ data, selected, word, typed, notice, level }) {
    const fresh = !same(data, this.data);
    if (fresh) this.view.update((this.data = data));
    if (level && (fresh || level !== this.level)) this.view.openTo(level);
    if (fresh || !same([selected, word], this.chosen) || level !== this.level) this.view.select(selected, word);
    [this.chosen, this.level] = [[selected, word], level];
    this.view.notice.textContent = notice;
    this.search.update({ value: typed });
  }
}

const PARTS = { Slider, Select, Check, TextBox, Code, Upload, Paste, Graph, Tree };

function same(a, b) {
  return JSON.stringify(a) === JSON.stringify(b);
}
