// Where to start on each device, the totals of all, and their faults side by side.

function barOf(device) {
  const shares = new Map([["pass", 0], ["fault", 0], ["warn", 0], ["other", 0]]);
  for (const [verdict, count] of device.counts) shares.set(toneOf(verdict), shares.get(toneOf(verdict)) + count);
  return element("div", { class: "bar", "aria-hidden": "true" }, [...shares].map(([tone, count]) =>
    count > 0 && element("i", { class: tone, style: `flex-grow: ${count}` })));
}

function faultCountsOf(device, { severities }) {
  const filters = { device: device.label, verdict: "faults" };
  return element("div", { class: "legend" },
    device.fresh > 0 && casesLink({ ...filters, verdict: "new" }, { class: "badge new" }, `${countText(device.fresh)} new`),
    device.fresh === 0 && device.faults.size > 0 && muted("All are known or recognised. "),
    severities.filter((severity) => device.severities.has(severity)).map((severity) =>
      casesLink({ ...filters, severity }, { class: `badge severity ${severity}`, title: SEVERITIES.get(severity) },
        `${countText(device.severities.get(severity))} ${severity}`)));
}

// The first few, and how many more there are.
function someOf(names, most) {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${countText(names.length - most)} more` : "");
}

function gapsOf(device, run) {
  const unchecked = [...device.unchecked.values()].sort((a, b) => b.count - a.count);
  const claims = untestedClaimsOf(device);
  const gaps = [
    run.limits && `The rest of a partial run (${run.limits})`,
    claims.length > 0 && [element("a", { href: fragmentOf({ view: "conformance" }) },
      `${countText(claims.length)} of its ${plural(device.claims.length, "claim")}`), `: ${someOf(claims, 4)}`],
    ...unchecked.slice(0, 3).map(({ count, example: { verdict, cause } }) =>
      [casesLink({ device: device.label, verdict, cause }, {}, plural(count, "case")), `, ${verdict}: ${cause}`]),
    unchecked.length > 3 && casesLink({ device: device.label, verdict: "unchecked" }, {},
      `All ${plural(unchecked.reduce((sum, { count }) => sum + count, 0), "case")} without a verdict on the driver`),
  ].filter(Boolean);
  return gaps.length > 0 && [element("h3", {}, "Not tested"),
    element("ul", { class: "gaps" }, gaps.map((gap) => element("li", {}, gap)))];
}

function glanceCard(device, run, state) {
  const groups = worstFirst(device.faults), [worst] = groups, worstNew = groups.find(({ fresh }) => fresh > 0);
  return element("section", { class: "card glance" }, element("h2", {}, device.short, " ", element("small", {}, device.name)),
    barOf(device), faultCountsOf(device, run),
    worst ? [element("h3", {}, "Fix first"), groupText(worst, device, state)] : element("p", {}, "No fault was found."),
    worstNew && worstNew !== worst && [element("h3", {}, "The worst new fault"), groupText(worstNew, device, state)],
    gapsOf(device, run));
}

function totalsCard({ run, devices }) {
  const isUsed = (count) => devices.some((device) => count(device) > 0);
  const columns = [
    ...run.verdicts.map((verdict) => [verdict, (device) => device.counts.get(verdict), verdict, toneOf(verdict)]),
    ["new faults", (device) => device.fresh, "new", "new"],
    ["known faults", (device) => device.known, "known", "other"],
  ].filter(([, count]) => isUsed(count));
  const rows = devices.map((device) => element("tr", {},
    element("th", { scope: "row", class: "text" }, device.short), element("td", { class: "number" }, countText(device.total)),
    columns.map(([, count, verdict, tone]) => countCell(count(device), { device: device.label, verdict }, tone))));
  const numbers = ["cases", ...columns.map(([name]) => name)].map((name) => heading(name, { class: "number" }));
  return element("section", { class: "card" }, element("h2", {}, "Totals"),
    stackedTable("totals", headRow([heading("device"), ...numbers]), rows));
}

function comparisonCard({ devices, cases }) {
  const causes = new Map();
  for (const group of devices.flatMap((device) => [...device.faults.values()])) {
    const other = causes.get(group.key) || { count: 0, fresh: 0, example: group.example };
    const example = group.example.rank < other.example.rank ? group.example : other.example;
    causes.set(group.key, { key: group.key, count: group.count + other.count, fresh: group.fresh + other.fresh, example });
  }
  const head = headRow([heading("likely cause"), ...devices.map((device) => heading(device.short, { class: "number" }))]);
  const rowOf = ({ key: group, fresh, example }) => element("tr", {},
    element("th", { scope: "row", class: "text" }, severityBadge(example.severity), " ",
      casesLink({ verdict: "faults", group }, {}, withCode(group)), " ", newBadge(fresh > 0)),
    devices.map((device) => countCell(device.faults.has(group) && device.faults.get(group).count,
      { verdict: "faults", device: device.label, group }, "fault")));
  const sorted = worstFirst(causes);
  return element("section", { class: "card" }, element("h2", {}, "Side by side"),
    element("p", { class: "muted" }, "The devices disagree on ",
      casesLink({ disagree: "1" }, {}, plural(cases.filter(disagrees).length, "case")), "."),
    causes.size > 0 && growingTable({ class: "stacked" }, head, sorted, 10, rowOf));
}

function showOverview(report, state) {
  const { run, devices } = report;
  part("overview").replaceChildren(
    element("div", { class: "glances" }, devices.map((device) => glanceCard(device, run, state))), totalsCard(report),
    devices.length > 1 ? comparisonCard(report) : "", sweepsOf(report).length > 0 ? sweepsCard(report, state, 8) : "",
    ...devices.map((device) => deviceCard(device, run, state)));
}
