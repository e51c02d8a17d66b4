// The table of cases: a page of those that pass the filters, with a column for each device.

const PAGE_ROWS = 100;

function caseRow(entry, devices, state) {
  const matching = entry.results.filter(resultTest(state));
  const telling = matching.find(isFault) || matching.find((result) => result.reason) || matching[0];
  return element("tr", {},
    element("th", { scope: "row", class: "text mono" }, caseLink(state, telling, {}, entry.id)),
    devices.map((device) => element("td", {}, entry.results.filter((result) => result.device === device)
      .map((result) => caseLink(state, result, { tabindex: -1 }, badgeOf(result))))),
    element("td", { class: "reason", title: telling.reason }, telling.reason));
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
  part("cause").replaceChildren(state.cause ? casesLink({ ...state, cause: "", page: "" },
    { class: "badge", style: "white-space: normal", title: "Remove this filter" },
    `${state.cause} ×`) : "");
  const head = headRow(["case", ...report.devices.map((device) => device.short), "reason"].map((name) => heading(name)));
  part("table").replaceChildren(element("div", { class: "card scroll" }, shown.length === 0 ? "No case matches." :
    element("table", {}, head, element("tbody", {}, shown.map((entry) => caseRow(entry, report.devices, state))))));
}
