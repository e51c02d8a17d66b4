// The table of cases: a page of those that pass the filters, with a column for each device.

const PAGE_ROWS = 100;

// One line if the devices went wrong alike, and otherwise one for each.
function reasonsOf({ results }, telling) {
  const wrong = results.filter((result) => result.reason && (result.severity || result === telling));
  const given = wrong.length > 0 ? wrong : results.filter((result) => result.reason).slice(0, 1);
  const areAlike = given.every(({ reason }) => reason === given[0].reason);
  return (areAlike ? given.slice(0, 1) : given).map(({ device, reason }) =>
    element("div", { title: reason }, !areAlike && element("b", {}, `${device.short}: `), reason));
}

function caseRow({ entry, matching }, devices, state) {
  const telling = matching.find((result) => result.severity || result.reason) || matching[0];
  const cellOf = (result) => (result ? element("td", {}, caseLink(state, result, { tabindex: -1 },
    badgeOf(result), " ", newBadge(result.isNew), result.isPractical && element("small", {}, "practical "),
    result.hazards.length > 0 && element("span", { class: "badge warn" }, "hazard"))) : element("td", { class: "none" }));
  return element("tr", {},
    element("th", { scope: "row", class: "text mono" }, caseLink(state, telling, {}, entry.id)),
    element("td", { class: telling.severity ? "" : "none" }, severityBadge(telling.severity)),
    devices.map((device) => cellOf(entry.results.find((result) => result.device === device))),
    element("td", { class: "reason" }, reasonsOf(entry, telling)));
}

function noMatchText(report, state) {
  if (devicesCalled(report, state.device).length === 0) return `This report has no device called “${state.device}”.`;
  const isFiltered = ["verdict", "severity", "route", "device", "disagree", ...LINKED_FILTERS.keys()]
    .some((name) => state[name]);
  return `No case matches${state.q ? ` “${state.q}”` : ""}${isFiltered ? " under these filters" : ""}.`;
}

function showCases(report, state) {
  const selected = selectCases(report, state);
  const lastPage = Math.max(Math.ceil(selected.length / PAGE_ROWS), 1);
  const page = Math.min(Math.max(parseInt(state.page, 10) || 1, 1), lastPage);
  const shown = selected.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS);
  part("count").textContent = plural(selected.length, "case") +
    (lastPage > 1 ? `, page ${countText(page)} of ${countText(lastPage)}` : "");
  for (const [id, target] of [["previous", page - 1], ["next", page + 1]]) {
    part(id).disabled = target < 1 || target > lastPage;
    part(id).onclick = () => { location.hash = fragmentOf({ ...state, page: String(target) }); };
  }
  part("filters").replaceChildren(...[...LINKED_FILTERS].filter(([name]) => state[name]).map(([name, { prefix }]) =>
    casesLink({ ...state, [name]: "", page: "" }, { class: "badge", title: "Remove this filter" }, `${prefix}${state[name]} ×`)));
  const names = ["case", "severity", ...report.devices.map((device) => device.short), "reason"];
  part("table").replaceChildren(element("div", { class: "card" }, shown.length === 0 ?
    [noMatchText(report, state), " ", casesLink({}, {}, "Show all cases")] :
    stackedTable("", headRow(names.map((name) => heading(name))), shown.map((each) => caseRow(each, report.devices, state)))));
}
