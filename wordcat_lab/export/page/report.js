// The tabs, and the search across all results.

const panels = [...document.querySelectorAll("main > section")];
const parts = REPORT.sections.map((data, i) => new (data.tree ? TreePart : GraphPart)(data, panels[i]));
const tabs = [...parts.map((part) => part.data.title), "Parameters"].map((title, i) =>
  htmlNode("button", { type: "button", role: "tab", "aria-controls": panels[i].id, onclick: () => openTab(i) }, title),
);
const searchBox = document.getElementById("search");
const known = [...new Set(parts.flatMap((part) => [...part.homes.keys()]))];
known.sort((a, b) => (COUNTS.get(b) ?? 0) - (COUNTS.get(a) ?? 0));
const folded = (text) => text.normalize("NFC").toLowerCase().replace(/[’‘]/g, "'");
const foldedWords = known.map(folded);
let current = 0;
let sought = null;

function openTab(index) {
  current = index;
  panels.forEach((panel, i) => (panel.hidden = i !== index));
  tabs.forEach((tab, i) => tab.setAttribute("aria-selected", String(i === index)));
  const part = parts[index];
  part?.open();
  if (part?.homes.has(sought) && part.followed !== sought) part.show(part.homes.get(sought)[0], sought);
  if (part) part.followed = sought;
}

function search(text) {
  const typed = folded(text.trim());
  const matching = (test) => (typed ? known.filter((_, i) => test(foldedWords[i])) : []);
  const exact = matching((word) => word === typed);
  sought = exact.find((word) => word === text.trim()) ?? exact[0] ?? null;
  const near = [...matching((word) => word.startsWith(typed)), ...matching((word) => word.indexOf(typed) > 0)];
  const others = near.filter((word) => word !== sought).slice(0, 14);
  const rows = [];
  if (sought !== null) rows.push(...parts.flatMap(placesIn));
  else if (typed) rows.push(htmlNode("p", {}, `“${text.trim()}” is in no category of this report.`));
  if (others.length) {
    const choose = (word) => search((searchBox.value = word));
    rows.push(htmlNode("div.place", {}, htmlNode("span.wc-muted", {}, "Similar spellings"), wordButtons(others, choose)));
  }
  document.getElementById("found").replaceChildren(...rows);
  const holder = parts.findIndex((part) => part.homes.has(sought));
  openTab(holder < 0 || parts[current]?.homes.has(sought) ? current : holder);
}

function placesIn(part, index) {
  const homes = part.homes.get(sought) ?? [];
  const rows = homes.slice(0, 3).map((category) =>
    placeRow(part.data.title + (part.byId.size > 1 ? `, no. ${category.id}` : ""), category, sought, () => {
      openTab(index);
      part.show(category, sought);
    }),
  );
  const remark = (title, text) => htmlNode("div.place.wc-muted", {}, htmlNode("span", {}, title), htmlNode("span", {}, text));
  if (!homes.length) rows.push(remark(part.data.title, "in none that this report lists"));
  if (homes.length > 3) rows.push(remark("", `and ${homes.length - 3} more, listed under the graph`));
  return rows;
}

document.getElementById("tabs").append(...tabs);
searchBox.addEventListener("input", () => search(searchBox.value));
search(searchBox.value);
