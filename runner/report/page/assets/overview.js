// The totals of all devices, their faults side by side, and a card for each.

function barOf(device) {
  const shares = new Map([["pass", 0], ["fault", 0], ["warn", 0], ["other", 0]]);
  for (const [verdict, count] of device.counts) shares.set(toneOf(verdict), shares.get(toneOf(verdict)) + count);
  return element("div", { class: "bar", "aria-hidden": "true" }, [...shares].map(([tone, count]) =>
    count > 0 && element("i", { class: tone, style: `flex-grow: ${count}` })));
}

function countCell(count, filters, tone) {
  return element("td", { class: "number" }, count ?
    casesLink(filters, { class: `badge ${tone}` }, countText(count)) : element("span", { class: "muted" }, "·"));
}

function totalsCard({ run, devices }) {
  const verdicts = run.verdicts.filter((verdict) =>
    verdict === "pass" || verdict === "fail" || devices.some((device) => device.counts.has(verdict)));
  const anyKnown = devices.some((device) => device.known > 0);
  const rows = devices.map((device) => element("tr", {},
    element("th", { scope: "row", class: "text" }, device.short, element("small", {}, device.name)),
    element("td", { class: "share" }, barOf(device)),
    element("td", { class: "number" }, countText(device.total)),
    verdicts.map((verdict) => countCell(device.counts.get(verdict), { device: device.label, verdict }, toneOf(verdict))),
    anyKnown && element("td", { class: "number" }, countText(device.known))));
  const numbers = ["cases", ...verdicts, ...(anyKnown ? ["known faults"] : [])];
  const head = headRow([heading("device"), heading("", { class: "share" }),
    ...numbers.map((name) => heading(name, { class: "number" }))]);
  return element("section", { class: "card" }, element("h2", {}, "Totals"),
    element("div", { class: "scroll" }, element("table", { class: "totals" }, head, element("tbody", {}, rows))));
}

function comparisonCard({ devices, cases }) {
  const causes = new Map();
  for (const device of devices) {
    for (const { cause, count } of device.faults.values())
      causes.set(cause, { cause, count: count + (causes.has(cause) ? causes.get(cause).count : 0) });
  }
  const head = headRow([heading("likely cause"), ...devices.map((device) => heading(device.short, { class: "number" }))]);
  const rowOf = ({ cause }) => element("tr", {},
    element("th", { scope: "row", class: "text" }, casesLink({ verdict: "faults", cause }, {}, cause)),
    devices.map((device) => countCell(device.faults.has(cause) && device.faults.get(cause).count,
      { verdict: "faults", device: device.label, cause }, "fault")));
  return element("section", { class: "card" }, element("h2", {}, "Side by side"),
    element("p", { class: "muted" }, "The devices disagree on ",
      casesLink({ disagree: "1" }, {}, plural(cases.filter(disagrees).length, "case")), "."),
    causes.size > 0 && growingTable({}, head, commonestFirst(causes), 8, rowOf));
}

function groupList(title, device, groups, emptyText) {
  const rowOf = ({ cause, verdict, count, example }) => {
    const filters = { device: device.label, verdict: isFault(example) ? "faults" : verdict, cause };
    return element("tr", {}, countCell(count, filters, toneOf(verdict)),
      element("td", { class: "text" },
        casesLink(filters, {}, isFault(example) ? cause : `${verdict}: ${cause}`),
        element("small", { title: example.reason },
          caseLink({}, example, { class: "muted" }, example.id), isFault(example) && `: ${example.reason}`)));
  };
  return element("div", {}, element("h3", {}, title), groups.size === 0 ? element("p", {}, emptyText) :
    growingTable({ class: "groups" }, null, commonestFirst(groups), 8, rowOf));
}

function deviceCard(device) {
  return element("section", { class: "card device" }, element("h2", {}, device.label), factList(device.facts),
    element("details", {}, element("summary", {}, `Extensions and features (${device.features.length})`),
      element("p", { class: "mono" }, device.features.join(" "))),
    element("div", { class: "columns" },
      groupList("Faults by likely cause", device, device.faults, "No fault was found."),
      device.warnings.size > 0 && groupList("Warnings, and why they are no faults", device, device.warnings),
      groupList("Not checked, and why", device, device.unchecked, "Every case got a verdict on the driver.")));
}

function showOverview(report) {
  if (part("overview").hasChildNodes()) return;
  part("overview").append(totalsCard(report), report.devices.length > 1 ? comparisonCard(report) : "",
    sweepsOf(report).length > 0 ? sweepsCard(report, {}, 8) : "", ...report.devices.map(deviceCard));
}
