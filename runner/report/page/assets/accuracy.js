// The builtin × type map: the worst error that each device showed, against the allowed one.

const SCALARS = ["half", "float", "double"];
const WIDTHS = ["", "2", "3", "4", "8", "16"];
const UNITS = { ulp: "ulp", absolute: "absolute", scaled: "× max² × ε" };
const FLOAT_CASE = /^(?:math|common|geometric|sweep)\/(\w+)\.(?:\w+_)?((?:half|float|double)\d*)/;

function errorText(size) {
  if (size === 0) return "0";
  if (size >= 1e5 || size < 0.005) return size.toExponential(size < 1 ? 0 : 1).replace("e+", "e");
  return size >= 100 ? size.toFixed(0) : String(Number(size.toFixed(2)));
}

function accuracyText({ worst, allowed, unit, call, values, excused, wrongNonFinite, wrongEdgeCases }) {
  return [
    `The worst error${values ? ` in ${plural(values, "value")}` : ""} is ${Number(worst.toPrecision(4))} ${UNITS[unit]}; ` +
      (allowed === null ? "there is no single bound." : `${allowed} is allowed.`),
    call,
    wrongNonFinite && `Wrong, with a NaN or an infinity on either side: ${plural(wrongNonFinite, "value")}.`,
    wrongEdgeCases && `Wrong at an edge case, whatever the bound: ${plural(wrongEdgeCases, "value")}.`,
    excused && `Left out, as allowed by another rule such as flushing: ${plural(excused, "value")}.`,
  ].filter(Boolean).join("\n");
}

// The error as a share of its bound; a bound grows with the width of a geometric builtin.
const shareOf = ({ accuracy }) => accuracy.worst / (accuracy.allowed || 1);
const isBeyond = (result) => isFault(result) && result.accuracy.allowed !== null && shareOf(result) > 1;

function faultMarkOf(result) {
  if (result.verdict !== "fail") return result.verdict.replace("-error", "");
  if (result.accuracy && result.accuracy.wrongNonFinite) return "NaN/∞";
  return result.accuracy && result.accuracy.wrongEdgeCases ? "edge" : "fail";
}

// Results by builtin, then by device and type. A case that failed before it gave values is known by its id.
// Benchmarks are left out, as their inputs are all ordinary.
function gatherAccuracy(report) {
  const builtins = new Map();
  for (const entry of report.cases) {
    for (const result of entry.results) {
      const named = isFault(result) && FLOAT_CASE.exec(entry.id);
      if (result.isBenchmark || (!result.accuracy && !named)) continue;
      const [builtin, type] = result.accuracy ? [result.accuracy.builtin, result.accuracy.type] : named.slice(1);
      if (!builtins.has(builtin)) builtins.set(builtin, new Map());
      const cells = builtins.get(builtin), key = `${result.device.index} ${type}`;
      cells.set(key, [...(cells.get(key) || []), result]);
    }
  }
  return [...builtins].sort(([a], [b]) => (a < b ? -1 : 1));
}

// `isBlamed` if any fault of the report points at this builtin on this device.
function mapCell(results, isBlamed, state) {
  if (results.length === 0) return "·";
  const [worst] = results.filter((result) => result.accuracy).sort((a, b) => shareOf(b) - shareOf(a));
  const faults = results.filter(isFault), fault = faults.find((result) => result.accuracy) || faults[0];
  if (!worst) {
    return caseLink(state, fault, { class: "cell warn", title: fault.reason },
      faultMarkOf(fault), element("small", {}, "no figure"));
  }
  const { allowed, unit } = worst.accuracy;
  const bound = allowed === null ? "no bound" : `of ${allowed < 0.1 ? errorText(allowed) : allowed}`;
  const flawed = fault && !isBeyond(worst), shown = flawed ? fault : worst;
  const share = isBlamed ? "elsewhere" : allowed === null ? "" : shareOf(worst) > 0.5 ? "near" : "within";
  const title = `${shown.id}\n${shown.accuracy ? accuracyText(shown.accuracy) : shown.reason}`;
  return caseLink(state, shown, { class: `cell ${flawed ? "warn" : fault ? "fault" : share}`, title },
    errorText(worst.accuracy.worst) + (unit === "ulp" ? "" : "†") + (isBeyond(worst) ? " !" : ""),
    element("small", {}, flawed ? `${bound}, ${faultMarkOf(fault)}` : bound));
}

// One device has a column for each type. Several have one for each scalar type, with the worst of its widths.
function mapColumns(devices, builtins) {
  const keysOf = (device, scalar, widths) => widths.map((width) => `${device.index} ${scalar}${width}`);
  const groups = devices.length === 1 ?
    SCALARS.map((scalar) => ({
      title: scalar,
      columns: WIDTHS.map((width) => ({ title: scalar + width, device: devices[0], keys: keysOf(devices[0], scalar, [width]) })),
    })) :
    devices.map((device) => ({
      title: device.short,
      columns: SCALARS.map((scalar) => ({ title: scalar, device, keys: keysOf(device, scalar, WIDTHS) })),
    }));
  const isUsed = ({ keys }) => builtins.some(([, cells]) => keys.some((key) => cells.has(key)));
  return groups.map((group) => ({ ...group, columns: group.columns.filter(isUsed) }))
    .filter((group) => group.columns.length > 0);
}

function mapLegend() {
  const entries = [["within", "up to half the bound"], ["near", "within the bound"], ["fault", "beyond the bound !"],
    ["warn", "another fault: NaN/∞, edge case, build"], ["elsewhere", "a fault in another case of this builtin"],
    ["", "no bound"]];
  return element("div", { class: "legend" }, entries.map(([tone, text]) => element("span", { class: `cell ${tone}` }, text)),
    element("span", { class: "muted" }, "† an absolute error, not ulps"));
}

function builtinHeading(name, devices, state) {
  const faults = devices.reduce((sum, { blamed }) => sum + (blamed.has(name) ? blamed.get(name).count : 0), 0);
  return element("th", { scope: "row", class: "mono" }, name, faults > 0 &&
    casesLink({ verdict: "faults", blames: name, device: state.device }, { class: "blamed" }, plural(faults, "fault")));
}

function showAccuracy(report, state) {
  report.accuracy = report.accuracy || gatherAccuracy(report);
  const devices = devicesCalled(report, state.device);
  const groups = mapColumns(devices, report.accuracy);
  const eachColumn = (make) => groups.flatMap((group) =>
    group.columns.map((column, index) => make(column, { class: index === 0 ? "first" : "" })));
  const rows = report.accuracy.filter(([name]) => name.includes((state.builtin || "").trim().toLowerCase()))
    .map(([name, cells]) => element("tr", {}, builtinHeading(name, devices, state),
      eachColumn(({ device, keys }, style) =>
        element("td", style, mapCell(keys.flatMap((key) => cells.get(key) || []), device.blamed.has(name), state)))));
  const head = element("thead", {},
    element("tr", {}, heading(""),
      groups.map((group) => heading(group.title, { colspan: group.columns.length, class: "first" }))),
    element("tr", {}, heading("builtin"), eachColumn((column, style) => heading(column.title, style))));
  const emptyText = groups.length === 0 ? "Nothing was measured. The figures come from the generated corpus's float builtins." :
    rows.length === 0 && `No builtin matches “${state.builtin}”.`;
  part("map").replaceChildren(element("section", { class: "card" },
    element("h2", {}, "Worst error against the allowed ulps"),
    emptyText ? element("p", {}, emptyText) :
      [mapLegend(), element("div", { class: "map-frame" },
        element("table", { class: "map" }, head, element("tbody", {}, rows)))]));
}
