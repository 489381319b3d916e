// The pages of records, symbols and statements, each built from its part of the data. data.py makes those.
"use strict";

const AT_ONCE = 300;
const BITS_IN_A_ROW = 32;
const LEADING_FIELDS = ["AsmString", "OutOperandList", "InOperandList", "Size", "Predicates", "Uses", "Defs"];
let site;

const link = (href, text) => element("a", { href }, text);
const recordLink = (name) => link(recordAddress(name), name);
const symbolLink = ([name, number]) => link(symbolAddress(number), name);
const number = (count) => count.toLocaleString("en");
const row = (...cells) => element("tr", {}, cells.map((cell) => element("td", {}, cell)));
const heading = (kind, name) => element("h1", {}, element("small", {}, `${kind} `), name);

function placeLink([file, line]) {
  const [name, page] = site.files[file];
  return element("a", { href: `${page}#L${line}`, className: "place" }, `${name.split("/").pop()}:${line}`);
}

const valueText = (text) => text.split("\u0001").map((part, at) => (at % 2 ? recordLink(part) : part));

// A long list grows on request. `holder` is a table or a list of names.
function section(title, items, holder, render, total = items.length) {
  if (!items.length) return null;
  let shown = 0;
  const more = element("button", { onclick: () => grow(10 * AT_ONCE) });
  function grow(count) {
    holder.append(...items.slice(shown, (shown += count)).map(render));
    more.textContent = `Show more of the other ${number(Math.max(items.length - shown, 0))}`;
    more.hidden = shown >= items.length;
  }
  grow(AT_ONCE);
  const count = total > items.length ? `${number(items.length)} of ${number(total)}` : number(total);
  return element("section", {}, element("h2", {}, `${title} `, element("small", {}, count)), holder, more);
}

const table = (title, items, render) => section(title, items, element("table"), render);
const names = (title, items, render, total) =>
  section(title, items, element("ul", { className: "names" }), (item) => element("li", {}, render(item)), total);

// A run is [high, low, label, the bit of the field that stands at low]; see `BitRun`.
function bitCell([high, low, label, fieldLow], top, bottom, hues) {
  const [from, to] = [Math.min(high, top), Math.max(low, bottom)];
  const range = (a, b) => (a === b ? `${a}` : `${a}-${b}`);
  const isField = fieldLow !== null;
  const text = isField ? label : label.slice(high - from, high - to + 1);
  const part = isField ? `{${range(fieldLow + from - low, fieldLow + to - low)}}` : "";
  const kind = isField ? "field" : label[0] === "?" ? "unset" : "constant";
  const isUpright = isField && text.length > 3 * (from - to + 1);
  const content = isField ? element("b", {}, text, element("small", {}, part)) : [...text].map((digit) => element("span", {}, digit));
  const title = `Inst{${range(from, to)}} = ${text}${part}`;
  const cell = element("div", { className: `${kind}${isUpright ? " upright" : ""}`, title }, content);
  cell.style.gridColumn = `span ${from - to + 1}`;
  if (isField && !hues.has(label)) hues.set(label, hues.size * 47 + 200);
  cell.style.setProperty("--hue", hues.get(label) ?? 0);
  return cell;
}

function bitDiagram(runs) {
  const rows = [];
  const hues = new Map();
  for (let bottom = 0; bottom <= runs[0][0]; bottom += BITS_IN_A_ROW) {
    const top = Math.min(bottom + BITS_IN_A_ROW - 1, runs[0][0]);
    const numbers = Array.from({ length: top - bottom + 1 }, (_, at) => element("small", {}, `${top - at}`));
    const cells = runs.filter(([high, low]) => low <= top && high >= bottom).map((run) => bitCell(run, top, bottom, hues));
    const word = element("div", { className: "word" }, numbers, cells);
    word.style.setProperty("--bits", top - bottom + 1);
    rows.push(word);
  }
  return element("section", { className: "diagram" }, element("h2", {}, "Encoding"), rows);
}

// A record gives only the entries in which it differs from the last one of its shape; see records.py.
function entriesOf(record, records, column) {
  const entries = [];
  for (const each of records.slice(0, records.indexOf(record) + 1)) {
    if (each.shape !== record.shape) continue;
    for (let at = 0; at < each[column].length; at += 2) entries[each[column][at]] = each[column][at + 1];
  }
  return entries;
}

async function recordPage(name) {
  const { shared, records } = await load(`records-${site.firstNames.findLastIndex((first) => first <= name)}`);
  const record = records.find((each) => each.name === name);
  if (!record) throw new Error(`There is no record named ${name}.`);
  const [values, places] = ["values", "setAt"].map((column) => entriesOf(record, records, column));
  const fields = shared[record.shape].map((entry, at) => {
    const [field, type] = shared[entry];
    return { field, type, value: shared[values[at]], place: shared[places[at]] };
  });
  const runs = shared[record.bits] ?? [];
  const leading = "bits" in record ? LEADING_FIELDS.flatMap((each) => fields.filter(({ field }) => field === each)) : [];
  return [
    heading("bits" in record ? "instruction" : "record", name),
    element("p", {}, placeLink(record.at), record.symbol !== null && [" · ", symbolLink(["references", record.symbol])]),
    element("table", {}, leading.map(({ field, value }) => row(field, valueText(value)))),
    runs.length > 0 && bitDiagram(runs),
    table("Made by", record.steps.map((step) => shared[step]), ([text, at, turn]) =>
      row(placeLink(at), [text, turn && element("small", {}, ` now ${turn}`)])),
    names("Classes", shared[record.classes].map((entry) => shared[entry]), symbolLink),
    table("Selected by", record.patterns ?? [], ([pattern, source]) => row(recordLink(pattern), source)),
    names("In the fields of", record.holders[1], recordLink, record.holders[0]),
    table("Fields", fields, ({ field, type, value, place }) =>
      row([field, element("small", {}, ` ${type}`)], valueText(value), placeLink(place))),
  ];
}

async function numbered(kind, text) {
  const entry = (await load(`${kind}-${Math.floor(Number(text) / site.partSize)}`))[Number(text) % site.partSize];
  if (!entry) throw new Error("There is no such page.");
  return entry;
}

async function symbolPage(text) {
  const symbol = await numbered("symbols", text);
  return [
    heading(symbol.kind, symbol.name),
    element("p", {}, symbol.type && `${symbol.type} · `, placeLink(symbol.at)),
    names("Derived classes", symbol.derived ?? [], symbolLink),
    table("References", symbol.uses, ([at, role, line]) => row(placeLink(at), line, element("small", {}, role))),
    names("Records", symbol.records ?? [], recordLink),
  ];
}

async function statementPage(text) {
  const statement = await numbered("statements", text);
  return [element("h1", {}, statement.text), element("p", {}, placeLink(statement.at)), names("Records", statement.records, recordLink)];
}

async function listPage(kind) {
  const { records, isInstruction, symbols } = await load("names");
  if (kind === "classes") {
    const classes = symbols.filter((each) => each[1] === "class").map(([name, , at]) => [name, at]);
    return [names("Classes", classes.sort(), symbolLink)];
  }
  if (kind === "instructions") return [names("Instructions", records.filter((_, at) => isInstruction[at] === "1"), recordLink)];
  return [names("Records", records, recordLink)];
}

function homePage() {
  const counts = Object.entries(site.counts).filter(([, count]) => count);
  return [
    element("h1", {}, site.files[0][0]),
    element("ul", { className: "names" }, counts.map(([kind, count]) => element("li", {}, link(`#list/${kind}`, `${number(count)} ${kind}`)))),
    names("Files", site.files, ([name, page]) => link(page, name)),
  ];
}

const PAGES = new Map(Object.entries({ record: recordPage, symbol: symbolPage, statement: statementPage, list: listPage }));

async function show() {
  const address = location.hash;
  const [, kind, subject] = /^#?([^/]*)\/?(.*)$/.exec(address);
  let content;
  try {
    site = await load("site");
    content = await (PAGES.get(kind) ?? homePage)(decodeURIComponent(subject));
  } catch (error) {
    content = [element("p", { className: "note" }, error.message)];
  }
  if (address !== location.hash) return;
  document.querySelector("main").replaceChildren(element("div", {}, content));
  document.title = document.querySelector("main h1, main h2")?.textContent ?? document.title;
  scrollTo(0, 0);
}

addEventListener("hashchange", show);
show();
