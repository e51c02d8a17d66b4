// The benchmarks' figures: a table for each kind, with a bar for each device.

const DEVICE_COLOURS = 8;
const colourOf = (device) => `color: var(--device-${device.index % DEVICE_COLOURS})`;
const deviceName = (device) => [element("i", { class: "swatch", style: colourOf(device) }), device.short];

// The state's `hide` lists the indices of devices that are left out, so that the scales suit the others.
const isHidden = (device, state) => wordsOf(state.hide).includes(String(device.index));
const shownDevices = (report, state) => speedsOf(report).devices.filter((device) => !isHidden(device, state));

function deviceSwitch(device, report, state) {
  const { devices } = speedsOf(report);
  if (devices.length === 1) return element("span", {}, deviceName(device));
  const hide = devices.filter((each) => isHidden(each, state) !== (each === device)).map(({ index }) => index).join(" ");
  return element("a", {
    href: fragmentOf({ ...state, hide }), class: isHidden(device, state) ? "switch off" : "switch",
    title: isHidden(device, state) ? "Show this device" : "Hide this device",
  }, deviceName(device));
}

function speedsOf(report) {
  if (report.speeds) return report.speeds;
  const entries = [], devices = new Set();
  for (const { id, results } of report.cases) {
    const own = results.filter((result) => result.isBenchmark);
    if (own.length === 0) continue;
    for (const result of own) devices.add(result.device);
    entries.push({ id, kind: id.split("/")[0], text: id.toLowerCase(), results: own });
  }
  report.speeds = {
    entries, kinds: [...new Set(entries.map((entry) => entry.kind))],
    devices: report.devices.filter((device) => devices.has(device)),
    isTimed: entries.some((entry) => entry.results.some((result) => result.figure)),
  };
  return report.speeds;
}

function hardwareCard(report, state) {
  const columns = [["hardware", "Device"], ["type", "Type"], ["compute units", "Compute units"], ["version", "Driver version"]];
  const rows = speedsOf(report).devices.map((device) => element("tr", {},
    element("th", { scope: "row" }, deviceSwitch(device, report, state)),
    columns.map(([, fact]) => element("td", {}, new Map(device.facts).get(fact)))));
  return element("section", { class: "card" },
    stackedTable("", headRow([heading("device"), ...columns.map(([title]) => heading(title))]), rows));
}

// A scale gives a figure's bar as a share of its cell.
const linearScale = (figure, entry) => figure.size / Math.max(...entry.figures.map(({ size }) => size));

// One for all figures of the same unit, from a third of the least to the greatest.
function logarithmicScale(entries) {
  const ranges = new Map();
  for (const { unit, size } of entries.flatMap((entry) => entry.figures)) {
    const [least, most] = ranges.get(unit) || [Infinity, 0];
    ranges.set(unit, [Math.min(least, size / 3), Math.max(most, size)]);
  }
  return ({ unit, size }) => {
    const [least, most] = ranges.get(unit);
    return Math.log(size / least) / Math.log(most / least);
  };
}

// Linear bars say nothing of one device alone, nor of two CPUs beside a GPU.
function suitsLinearBars(entries) {
  const mostRatio = 50, compared = entries.filter(({ figures }) => figures.length > 1);
  const isWide = (entry) => entry.figures.some((figure) => linearScale(figure, entry) < 1 / mostRatio);
  return compared.filter(isWide).length < compared.length / 2;
}

function figureCell(result, entry, scale, state) {
  if (!result) return muted("·");
  const { figure } = result;
  if (!figure) return caseLink(state, result, { title: result.reason }, badgeOf(result));
  const isChecked = result.verdict === "pass";
  const isBest = entry.figures.length > 1 && entry.figures.every(({ rate }) => rate <= figure.rate);
  const remarks = [figure.spread, !isChecked && "†", figure.byHost && "‡", figure.unit !== entry.figures[0].unit && figure.unit];
  return caseLink(state, result, { class: `figure${isBest ? " best" : ""}${isChecked ? "" : " unchecked"}` },
    element("span", {}, figure.text), " ", element("small", {}, remarks.filter(Boolean).join(" ")),
    element("i", { style: `${colourOf(result.device)}; width: ${(100 * scale(figure, entry)).toFixed(1)}%` }));
}

function kindCard(kind, entries, devices, state, firstRows) {
  const isLinear = state.bars ? state.bars === "linear" : suitsLinearBars(entries);
  const scale = isLinear ? linearScale : logarithmicScale(entries);
  const timed = entries.find((entry) => entry.figures.length > 0);
  const meaning = timed && (timed.figures[0].isTime ? "the time for one: shorter is faster" : "rates: longer is faster");
  const rowOf = (entry) => element("tr", {},
    element("th", { scope: "row", class: "mono" }, entry.id.slice(kind.length + 1) || entry.id, " ",
      element("small", {}, entry.figures.length > 0 && entry.figures[0].unit)),
    devices.map((device) =>
      element("td", {}, figureCell(entry.results.find((result) => result.device === device), entry, scale, state))));
  return element("section", { class: "card" },
    element("div", { class: "heading" }, element("h2", {}, kind), element("p", { class: "key" },
      [plural(entries.length, "benchmark"), meaning, !isLinear && "logarithmic bars"].filter(Boolean).join(" · "))),
    growingTable({ class: "stacked speeds", style: `--columns: ${devices.length}` },
      headRow([heading("benchmark"), ...devices.map((device) => heading(deviceName(device)))]), entries, firstRows, rowOf));
}

function showSpeed(report, state) {
  const { entries, kinds } = speedsOf(report), devices = shownDevices(report, state), words = wordsOf(state.q);
  part("hardware").replaceChildren(hardwareCard(report, state));
  const withFigures = (entry) => ({
    ...entry,
    figures: entry.results.filter(({ device, figure }) => figure && devices.includes(device)).map(({ figure }) => figure),
  });
  const selected = entries.filter(({ kind, text }) =>
    (!state.kind || kind === state.kind) && words.every((word) => text.includes(word))).map(withFigures);
  const groups = kinds.map((kind) => [kind, selected.filter((entry) => entry.kind === kind)]).filter(([, own]) => own.length > 0);
  part("figures").replaceChildren(
    element("p", { class: "key" }, "Each figure is a median, ± half the way from the samples' 10th to their 90th percentile. " +
      "The fastest is bold. † and stripes: unchecked, as the results have no bound. ‡: by the host's clock. " +
      "A click on a device's name above hides it."),
    ...groups.map(([kind, own]) => kindCard(kind, own, devices, state, Math.ceil(240 / groups.length))),
    groups.length === 0 ? element("p", { class: "card" }, "No benchmark matches.") : "");
}
