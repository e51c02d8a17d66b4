// The results of `clverdict sweep`: a row for each, and the histogram of its errors.

// Sweeps that broke down or were skipped have no figures.
function sweepsOf(report) {
  const isSweep = (result) => result.sweep || (result.id.startsWith("sweep/") && !result.file && result.verdict !== "pass");
  report.sweeps = report.sweeps ||
    report.cases.flatMap((entry) => entry.results.filter(isSweep)).sort((a, b) => a.rank - b.rank);
  return report.sweeps;
}

const inputsText = ({ exhaustive, inputs }) => (exhaustive ? `all ${countText(inputs)}` : plural(inputs, "sample"));

// With as many digits as tell it from its bound.
function worstText({ worst, allowed }) {
  const rounded = (digits) => Number(worst.toPrecision(digits));
  let digits = 5;
  while (digits < 17 && rounded(digits) === allowed) digits += 1;
  return worst >= 1e5 ? errorText(worst) : String(rounded(digits));
}

// The scale is logarithmic, so that one value among billions still shows.
function binsOf({ sweep, accuracy }) {
  const most = Math.max(1, ...[...sweep.bins, ...sweep.others].map(([, count]) => count));
  const percentOf = (count) => 100 * Math.log1p(count) / Math.log1p(most);
  const allowed = accuracy ? accuracy.allowed : null;
  const measured = sweep.bins.map(([upTo, count], index) => {
    const isBeyondBound = allowed !== null && index > 0 && sweep.bins[index - 1][0] >= allowed;
    const holdsBound = allowed !== null && upTo > allowed && accuracy.worst > allowed;
    return {
      count, label: upTo === null ? "more" : `up to ${upTo} ulp`, percent: percentOf(count),
      tone: isBeyondBound ? "fault" : holdsBound || allowed === null ? "warn" : "",
    };
  });
  return [...measured, ...sweep.others.map(([label, count, isWrong]) =>
    ({ count, label, percent: percentOf(count), tone: isWrong ? "fault" : "warn" }))];
}

function sparkOf(result) {
  const bins = binsOf(result), text = bins.map(({ label, count }) => `${label}: ${countText(count)}`).join("\n");
  return element("div", { class: "spark", role: "img", title: text, "aria-label": text },
    bins.map(({ percent, tone }) => element("i", { class: tone, style: `height: ${percent}%` })));
}

function sweepSection(result) {
  const { sweep } = result;
  const bins = binsOf(result), total = bins.reduce((sum, { count }) => sum + count, 0);
  const rows = bins.map(({ label, count, percent, tone }) => element("tr", {},
    element("th", { scope: "row" }, label), element("td", { class: "number" }, countText(count)),
    element("td", {}, element("i", { class: tone, style: `width: ${percent}%` }))));
  return element("section", {}, element("h3", {}, "Sweep"),
    factList([["Inputs", inputsText(sweep)], ["Violations", countText(sweep.violations)],
      ["Worst input", sweep.input.join(", ")]]),
    rows.length > 0 && element("table", { class: "histogram" },
      headRow([heading("error"), heading("values", { class: "number" }), heading("on a logarithmic scale")]),
      element("tbody", {}, rows),
      element("tfoot", {}, element("tr", {}, element("th", { scope: "row" }, "all values"),
        element("td", { class: "number" }, countText(total)), element("td", {})))));
}

function sweepCells(result) {
  const { sweep, accuracy } = result;
  if (!sweep) return [element("td", { class: "reason", colspan: 6, title: result.reason }, result.reason)];
  const number = (text) => element("td", { class: "number" }, text);
  return [number(inputsText(sweep)), number(countText(sweep.violations)), number(accuracy && worstText(accuracy)),
    number(accuracy && (accuracy.allowed === null ? "no bound" : String(accuracy.allowed))),
    element("td", { class: "mono", title: accuracy ? accuracy.call : "" }, sweep.input.join(", ")),
    element("td", {}, sparkOf(result))];
}

function sweepsCard(report, state, firstRows) {
  const head = headRow([...["sweep", "device", "verdict"].map((name) => heading(name)),
    ...["inputs", "violations", "worst, ulp", "allowed"].map((name) => heading(name, { class: "number" })),
    heading("at the input"), heading("errors")]);
  const rowOf = (result) => element("tr", {},
    element("th", { scope: "row", class: "mono" }, caseLink(state, result, {}, result.id)),
    element("td", {}, result.device.short), element("td", {}, badgeOf(result)), sweepCells(result));
  return element("section", { class: "card" }, element("h2", {}, "Sweeps"),
    growingTable({ class: "stacked sweeps" }, head, sweepsOf(report), firstRows, rowOf));
}

function showSweeps(report, state) {
  part("sweeps").replaceChildren(sweepsCard(report, state, 200));
}
