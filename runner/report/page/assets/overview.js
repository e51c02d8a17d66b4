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
    device.fresh === 0 && device.faults.size > 0 && muted("No new fault. "),
    severities.filter((severity) => device.severities.has(severity)).map((severity) =>
      casesLink({ ...filters, severity }, { class: `badge severity ${severity}`, title: SEVERITIES.get(severity) },
        `${countText(device.severities.get(severity))} ${severity}`)));
}

function gapsOf(device, run) {
  const unchecked = [...device.unchecked.values()].reduce((sum, { count }) => sum + count, 0);
  const untested = untestedClaimsOf(device).length;
  const gaps = [
    run.limits && `the rest of a partial run (${run.limits})`,
    untested > 0 && element("a", { href: fragmentOf({ view: "conformance" }) },
      `${countText(untested)} of the ${countText(device.claims.length)} versions and features that it claims`),
    unchecked > 0 && casesLink({ device: device.label, verdict: "unchecked" }, {},
      `${plural(unchecked, "case")} that could not be judged on it`),
  ].filter(Boolean);
  return gaps.length > 0 && element("p", { class: "gaps" }, element("b", {}, "Not tested: "),
    gaps.map((gap, index) => [index > 0 && "; ", gap]), ".");
}

function glanceCard(device, run, state) {
  const [worst] = worstFirst(device.faults);
  return element("section", { class: "card glance" }, element("h2", {}, device.short, " ", element("small", {}, device.name)),
    barOf(device), faultCountsOf(device, run),
    worst ? [element("h3", {}, "Fix first"), groupText(worst, device, state)] : element("p", {}, "No fault was found."),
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
  for (const group of devices.flatMap((device) => [...device.causes.values()])) {
    const other = causes.get(group.key) || { count: 0, fresh: 0, example: group.example };
    const example = group.example.rank < other.example.rank ? group.example : other.example;
    causes.set(group.key, { key: group.key, count: group.count + other.count, fresh: group.fresh + other.fresh, example });
  }
  const head = headRow([heading("likely cause"), ...devices.map((device) => heading(device.short, { class: "number" }))]);
  const rowOf = ({ key: cause, fresh, example }) => element("tr", {},
    element("th", { scope: "row", class: "text" }, severityBadge(example.severity), " ",
      casesLink({ verdict: "faults", cause }, {}, cause), " ", newBadge(fresh > 0)),
    devices.map((device) => countCell(device.causes.has(cause) && device.causes.get(cause).count,
      { verdict: "faults", device: device.label, cause }, "fault")));
  const sorted = worstFirst(causes);
  return element("section", { class: "card" }, element("h2", {}, "Side by side"),
    element("p", { class: "muted" }, "The devices disagree on ",
      casesLink({ disagree: "1" }, {}, plural(cases.filter(disagrees).length, "case")), "."),
    causes.size > 0 && growingTable({ class: "stacked" }, head, sorted, rowsAtFirst(sorted, 10), rowOf));
}

function showOverview(report, state) {
  const { run, devices } = report;
  part("overview").replaceChildren(
    element("div", { class: "glances" }, devices.map((device) => glanceCard(device, run, state))), totalsCard(report),
    devices.length > 1 ? comparisonCard(report) : "", sweepsOf(report).length > 0 ? sweepsCard(report, state, 8) : "",
    ...devices.map((device) => deviceCard(device, run, state)));
}
