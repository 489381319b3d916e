// Loading the site's data, building elements, and the search box that every page has.
"use strict";

const TOP = document.documentElement.dataset.top;
const MOST_HITS = 60;
const loads = new Map();

// Each script under data/ calls this.
function receive(name, content) {
  loads.get(name).resolve(content);
}

function load(name) {
  if (!loads.has(name)) {
    const entry = {};
    entry.promise = new Promise((resolve, reject) => {
      entry.resolve = resolve;
      const onerror = () => reject(new Error("There is no such page."));
      document.head.append(element("script", { src: `${TOP}data/${name}.js`, onerror }));
    });
    loads.set(name, entry);
  }
  return loads.get(name).promise;
}

// Children that are strings become text, never markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(Infinity)) if (child) made.append(child);
  return made;
}

const recordAddress = (name) => `${TOP}index.html#record/${encodeURIComponent(name)}`;
const symbolAddress = (number) => `${TOP}index.html#symbol/${number}`;

let searchable;

async function everything() {
  const [site, names] = await Promise.all([load("site"), load("names")]);
  const entry = (name, kind, address) => ({ name, kind, address, key: name.toLowerCase() });
  return [
    ...names.symbols.map(([name, kind, number]) => entry(name, kind, symbolAddress(number))),
    ...names.records.map((name, at) => entry(name, names.isInstruction[at] === "1" ? "instruction" : "record")),
    ...site.files.map(([name, page]) => entry(name, "file", TOP + page)),
  ];
}

// Names that have every word; those that start with the first come first, and short ones before long ones.
function matches(entries, query) {
  const words = query.toLowerCase().split(/[\s*]+/).filter(Boolean);
  if (!words.length) return [];
  const rank = (entry) => entry.key.length + (entry.key.startsWith(words[0]) ? 0 : 1000);
  return entries.filter((entry) => words.every((word) => entry.key.includes(word))).sort((a, b) => rank(a) - rank(b));
}

const box = document.getElementById("search");
const hits = document.getElementById("hits");

async function search() {
  searchable ??= everything();
  const found = matches(await searchable, box.value);
  const rows = found.slice(0, MOST_HITS).map(({ name, kind, address }) =>
    element("li", {}, element("a", { href: address ?? recordAddress(name) }, name, element("small", {}, kind))));
  const rest = found.length - rows.length;
  if (rest || !rows.length)
    rows.push(element("li", { className: "note" }, rest ? `and ${rest.toLocaleString("en")} more` : "Nothing has that name."));
  hits.replaceChildren(...rows);
  hits.querySelector("a")?.classList.add("chosen");
  hits.hidden = !box.value.trim();
}

box.addEventListener("input", search);
box.addEventListener("focus", search);
box.addEventListener("keydown", async (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) event.preventDefault();
  await searchable;
  const links = [...hits.querySelectorAll("a")];
  const at = links.findIndex((link) => link.classList.contains("chosen"));
  if (event.key === "Enter") links[at]?.click();
  if (step && links[at + step]) {
    links[at].classList.remove("chosen");
    links[at + step].classList.add("chosen");
    links[at + step].scrollIntoView({ block: "nearest" });
  }
});
document.addEventListener("click", (event) => {
  if (event.target !== box) {
    hits.hidden = true;
    box.blur();
  }
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") hits.hidden = true;
  if (event.key === "/" && event.target !== box) {
    event.preventDefault();
    box.select();
  }
});
