// Builds the page's elements. Results only ever become text nodes and attribute values, never markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

const part = (id) => document.getElementById(id);
const element = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS(part("shapes").namespaceURI, tag), attributes, children);
const option = (value, label) => element("option", { value }, label);
const countText = (count) => count.toLocaleString("en");
const plural = (count, noun) => `${countText(count)} ${noun}${count === 1 ? "" : "s"}`;

// All that is shown follows from the URL's fragment, so that any view can be linked to.
const currentState = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const fragmentOf = (state) => `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;

const casesLink = (filters, attributes, ...children) =>
  element("a", { href: fragmentOf({ view: "cases", ...filters }), ...attributes }, ...children);

// Opens a case over the view that `state` describes.
const caseFragment = (state, result) => fragmentOf({ ...state, case: result.id, on: result.device.label });
const caseLink = (state, result, attributes, ...children) =>
  element("a", { href: caseFragment(state, result), ...attributes }, ...children);

function toneOf(verdict) {
  if (FAULTS.has(verdict)) return "fault";
  return verdict === "pass" ? "pass" : verdict === "error" || verdict === "warn" ? "warn" : "other";
}

function badgeOf(result) {
  const improved = result.status.startsWith("Unexpected");
  const remark = isFlaky(result) ? ", flaky" : isKnown(result) ? ", known" : improved ? ", unexpected" : "";
  return element("span", { class: `badge ${toneOf(result.verdict)}` }, result.verdict + remark);
}

const SEVERITIES = new Map([
  ["crash", "it crashes or hangs"], ["miscompile", "wrong results for ordinary inputs"],
  ["build", "a valid program is refused"], ["accuracy", "an error beyond its bound"],
  ["edge-case", "wrong only at a NaN, an infinity, a zero's sign or the like"],
]);

const severityBadge = (severity) =>
  severity && element("span", { class: `badge severity ${severity}`, title: SEVERITIES.get(severity) }, severity);
const newBadge = (isNew) => isNew && element("span", { class: "badge new" }, "new");
const muted = (text) => element("span", { class: "muted" }, text);

// Our findings mark code with backticks.
const withCode = (text) => text.split("`").map((piece, index) => (index % 2 ? element("code", {}, piece) : piece));

// The finding is what a reader is after, so the words that lead up to it stand back.
function recognitionText({ recognition, group }) {
  const lead = recognition.endsWith(group) ? recognition.length - group.length : recognition.length;
  return [muted(recognition.slice(0, lead)), withCode(recognition.slice(lead))];
}

const headRow = (cells) => element("thead", {}, element("tr", {}, cells));
const heading = (text, attributes = {}) => element("th", { scope: "col", ...attributes }, text);

// In a narrow window a table of the class `stacked` has no head, and each cell shows its column's name.
function labelled(row, head) {
  [...row.cells].forEach((cell, index) => {
    const name = head && cell.colSpan === 1 && head.rows[0].cells[index].textContent;
    if (name) cell.dataset.label = name;
  });
  return row;
}

const stackedTable = (style, head, rows) => element("div", { class: "scroll" },
  element("table", { class: `stacked ${style}` }, head, element("tbody", {}, rows.map((row) => labelled(row, head)))));

function countCell(count, filters, tone) {
  return count ? element("td", { class: "number" }, casesLink(filters, { class: `badge ${tone}` }, countText(count))) :
    element("td", { class: "number none" }, "·");
}

function factList(facts) {
  return element("dl", {}, facts.filter(([, value]) => value).map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value))));
}

// A table that starts with `first` rows, and grows on request.
function growingTable(attributes, head, items, first, rowOf) {
  const body = element("tbody", {});
  const more = element("button", { type: "button", class: "more", click: () => grow(100) });
  function grow(count) {
    body.append(...items.slice(body.rows.length, body.rows.length + count).map((item) => labelled(rowOf(item), head)));
    more.textContent = `Show more (${countText(items.length - body.rows.length)} left)`;
    more.hidden = body.rows.length === items.length;
  }
  grow(first);
  return [element("div", { class: "scroll" }, element("table", attributes, head, body)), more];
}
