// The overview's card for one device: its faults by cause, and all else that is not a plain pass.

// No crash and no new fault waits behind "Show more", unless there are very many.
function rowsAtFirst(groups, least) {
  const isUrgent = ({ fresh, example }) => fresh > 0 || example.severity === "crash";
  return Math.min(Math.max(groups.map(isUrgent).lastIndexOf(true) + 1, least), 200);
}

function filtersOf({ key, example }, device) {
  return { device: device.label, verdict: isFault(example) ? "faults" : example.verdict, group: key };
}

// What it is, why it is wrong, and a case that shows it.
function groupText(group, device, state) {
  const { example } = group;
  return element("div", { class: "group" },
    element("p", {}, severityBadge(example.severity), " ", casesLink(filtersOf(group, device), { class: "cause" }, example.cause),
      " ", group.fresh > 0 && casesLink({ ...filtersOf(group, device), verdict: "new" }, { class: "badge new" },
        `${countText(group.fresh)} new`)),
    example.recognition && element("p", {}, recognitionText(example)),
    element("small", { title: example.reason }, caseLink(state, example, {}, example.id), `: ${example.reason}`),
    element("p", { class: "rule" }, `Rule in the OpenCL specification: ${example.rule}`));
}

function diagnosedList(groups, device, state, leastRows) {
  const sorted = worstFirst(groups);
  const rowOf = (group) => element("tr", {}, countCell(group.count, filtersOf(group, device), toneOf(group.example.verdict)),
    element("td", { class: "text" }, groupText(group, device, state)));
  return growingTable({ class: "groups" }, null, sorted, rowsAtFirst(sorted, leastRows), rowOf);
}

function plainList(groups, state, filtersFor) {
  const rowOf = (group) => element("tr", {}, countCell(group.count, filtersFor(group), "other"),
    element("td", { class: "text" }, casesLink(filtersFor(group), {}, group.key),
      element("small", {}, caseLink(state, group.example, { class: "muted" }, group.example.id))));
  return growingTable({ class: "groups" }, null, [...groups.values()].sort((a, b) => b.count - a.count), 8, rowOf);
}

const topic = (name, title, ...content) => element("div", { class: name }, element("h3", {}, title), content);

function severityKey(run) {
  return element("p", { class: "key" }, [...SEVERITIES].map(([name, meaning]) => [element("b", {}, name), `: ${meaning}. `]),
    element("b", {}, "new"), run.hasBaseline ? ": not in the run's baseline." : ": not among our findings for this driver.");
}

function untestedTopic(device, run, state) {
  const claims = untestedClaimsOf(device), own = { device: device.label };
  return topic("untested", "Not tested",
    run.limits && element("p", {}, `This run was partial: ${run.limits}.`),
    device.unchecked.size === 0 ? element("p", {}, "Every case of the run got a verdict on the driver.") :
      plainList(device.unchecked, state, ({ example }) => ({ ...own, verdict: example.verdict, cause: example.cause })),
    claims.length > 0 && element("p", { class: "key" }, element("a", { href: fragmentOf({ view: "conformance" }) },
      "Claimed, and tested by no case"), `: ${claims.join(", ")}.`));
}

function deviceCard(device, run, state) {
  const own = { device: device.label };
  return element("section", { class: "card device" }, element("h2", {}, device.label), factList(device.facts),
    topic("faults", "Faults by likely cause, worst first", device.faults.size === 0 ? element("p", {}, "No fault was found.") :
      [severityKey(run), diagnosedList(device.faults, device, state, run.devices.length > 1 ? 10 : 40)]),
    element("div", { class: "columns" },
      device.warnings.size > 0 &&
        topic("warnings", "Warnings: suspect, but not forbidden", diagnosedList(device.warnings, device, state, 5)),
      untestedTopic(device, run, state),
      device.hazards.size > 0 && topic("hazards", "Hazards: bugs of the kernels, not of the driver",
        plainList(device.hazards, state, ({ key }) => ({ ...own, hazard: key }))),
      device.practical > 0 && topic("practical", "Practical passes", element("p", {},
        casesLink({ ...own, verdict: "practical" }, {}, plural(device.practical, "case")),
        " passed within a bound of ours, where the specification gives none."))));
}
