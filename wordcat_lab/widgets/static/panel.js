// A panel in the browser. The kernel describes the page, as blocks.py explains; this keeps the DOM
// in step with it, touching only what differs, so that focus, scrolling and dragging survive.

class Page {
  constructor(link) {
    this.link = link;
    this.parts = new Map(); // they outlive a hidden tab, so that a graph keeps its places
  }

  /** The DOM node for a block: `old`, brought up to date, if it is of the same kind. */
  patch(old, block) {
    if (typeof block === "string") {
      if (old?.nodeType !== Node.TEXT_NODE) return document.createTextNode(block);
      if (old.data !== block) old.data = block;
      return old;
    }
    const [selector, props, ...children] = block;
    if (selector in PARTS) return this.part(selector, props);
    const [tag, ...classes] = selector.split(".");
    const { set, key, ...attributes } = props;
    const element = old?.block?.tag === tag && old.block.key === key ? old : this.create(tag);
    if (classes.length) attributes.class = classes.join(" ");
    if (set) Object.assign(attributes, tag === "button" ? { type: "button" } : { tabindex: 0, "data-click": "" });
    const before = element.block?.attributes ?? {};
    for (const name in before) if (!(name in attributes)) element.removeAttribute(name);
    for (const name in attributes) if (before[name] !== attributes[name]) element.setAttribute(name, attributes[name]);
    element.block = { tag, key, set, attributes };
    this.patchChildren(element, children);
    return element;
  }

  patchChildren(element, blocks) {
    const old = [...element.childNodes];
    const nodes = blocks.map((block, i) => this.patch(old[i], block));
    const kept = new Set(nodes);
    for (const node of old) if (!kept.has(node) && node.parentNode === element) node.remove();
    let cursor = element.firstChild;
    for (const node of nodes) {
      if (node === cursor) cursor = cursor.nextSibling;
      else element.insertBefore(node, cursor);
    }
  }

  create(tag) {
    const element = document.createElement(tag);
    const act = (event) => {
      if ("unfolds" in element.dataset && getSelection().isCollapsed) element.toggleAttribute("data-open");
      if (!element.block.set) return;
      event.stopPropagation();
      this.link.set(element.block.set);
    };
    element.onclick = act;
    element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && event.target === element && tag !== "button") act(event);
    });
    return element;
  }

  part(kind, props) {
    const key = `${kind} ${props.name}`;
    if (!this.parts.has(key)) this.parts.set(key, new PARTS[kind](this.link, props));
    const part = this.parts.get(key);
    this.updates.push(() => part.update(props));
    return part.element;
  }

  show(root, blocks) {
    this.updates = [];
    this.patchChildren(root, blocks);
    for (const update of this.updates) update(); // once they are in place and have a size
  }
}

function render({ model, el }) {
  const status = htmlNode("div.wc-status", { role: "status" });
  const content = htmlNode("div");
  const root = htmlNode("div.wc-view.wc-panel.mathjax_ignore", {}, status, content);
  // Plain keys are the controls' own. JupyterLab would take arrows and Enter as its shortcuts.
  root.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey || (event.shiftKey && event.key === "Enter"))) event.stopPropagation();
  });
  let clock = null;
  const showBusy = (state) => {
    const busy = state === "working" || state === "finishing";
    root.dataset.state = state;
    root.setAttribute("aria-busy", busy);
    if (!busy) {
      clock = clearInterval(clock);
      status.textContent = "";
    } else if (!clock) {
      const start = performance.now();
      status.textContent = "Working…";
      clock = setInterval(() => {
        const seconds = Math.round((performance.now() - start) / 1000);
        const hint = seconds > 30 ? " (if the kernel was restarted, run this cell again)" : "";
        status.textContent = `Working… ${seconds} s${hint}`;
      }, 1000);
    }
  };
  const link = new Link(model, showBusy);
  const page = new Page(link);
  const refresh = () => {
    const described = JSON.parse(model.get("_page"));
    link.receive(described);
    try {
      page.show(content, described.blocks);
    } finally {
      link.next(described.unfinished);
    }
  };
  el.append(root);
  model.on("change:_page", refresh);
  refresh();
  return () => {
    model.off("change:_page", refresh);
    clearInterval(clock);
    clearTimeout(link.timer);
  };
}

export default { render };
