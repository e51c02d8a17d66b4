// For each math function, a chart of its throughput against its error, with its half_ and native_ forms.

// By prefix, each with its marker.
const FORMS = new Map([
  ["", "M-4.6 0a4.6 4.6 0 1 0 9.2 0a4.6 4.6 0 1 0-9.2 0"],
  ["half_", "M-4.1-4.1h8.2v8.2h-8.2z"],
  ["native_", "M0-5.8l5.5 9.6h-11z"],
]);
const THROUGHPUT_ID = /^throughput\/(half_|native_|)(\w+)\.(\w+)$/;
const FLOAT_TYPES = SCALARS.flatMap((scalar) => WIDTHS.map((width) => scalar + width));

const ulpsOf = ({ accuracy }) => (accuracy && accuracy.unit === "ulp" ? accuracy.worst : null);
const errorKey = (device, builtin, type) => `${device.index} ${builtin} ${type}`;

// The worst sweep or corpus case of each builtin, type and device. Their inputs span all binades.
function widerErrorsOf(report) {
  const worst = new Map();
  for (const result of report.cases.flatMap((entry) => entry.results)) {
    if (result.isBenchmark || ulpsOf(result) === null) continue;
    const key = errorKey(result.device, result.accuracy.builtin, result.accuracy.type);
    if (!worst.has(key) || ulpsOf(result) > ulpsOf(worst.get(key))) worst.set(key, result);
  }
  return worst;
}

// One for each function and signature, such as `float4_int`, that has both a figure and an error.
function chartsOf(report) {
  if (report.charts) return report.charts;
  const { entries } = speedsOf(report), charts = new Map(), widerErrors = entries.length > 0 && widerErrorsOf(report);
  for (const { id, results } of entries) {
    const [, form, name, signature] = THROUGHPUT_ID.exec(id) || [];
    const type = signature && FLOAT_TYPES.filter((each) => signature.split("_").includes(each)).pop();
    if (!type) continue;
    const key = `${name} ${signature}`;
    if (!charts.has(key)) charts.set(key, { key, name, signature, type, points: [] });
    charts.get(key).points.push(...results.map((result) =>
      ({ result, form, builtin: form + name, wider: widerErrors.get(errorKey(result.device, form + name, type)) })));
  }
  const hasForms = ({ points }) => points.some(({ form }) => form);
  report.charts = [...charts.values()]
    .filter(({ points }) => points.some(({ result, wider }) => result.figure && (wider || ulpsOf(result) !== null)))
    .sort((a, b) => hasForms(b) - hasForms(a) || (a.key < b.key ? -1 : 1));
  return report.charts;
}

const chartTypesOf = (report) => FLOAT_TYPES.filter((type) => chartsOf(report).some((chart) => chart.type === type));

// The type that shows most, and of those the first.
function richestType(report) {
  const sizeOf = (type) => chartsOf(report).reduce((sum, chart) => sum + (chart.type === type ? chart.points.length : 0), 0);
  return chartTypesOf(report).sort((a, b) => sizeOf(b) - sizeOf(a))[0];
}

const chartTypeOf = (report, state) => (chartTypesOf(report).includes(state.type) ? state.type : richestType(report));

function originOf(result) {
  if (result.isBenchmark) return "on the benchmark's inputs";
  return result.sweep ? `in a sweep of ${inputsText(result.sweep)}` : `in the corpus case ${result.id}`;
}

// The marker of a point at the error of `source`: the benchmark itself, or its wider case.
function markerOf({ result, form, builtin, ratio }, source, [x, y], state) {
  const error = ulpsOf(source) === null ? "its error was not measured" : `${errorText(ulpsOf(source))} ulp ${originOf(source)}`;
  const verdict = source.verdict === "pass" ? "" : ` (${source.verdict})`;
  const speed = `${result.figure.text} ${result.figure.spread}${ratio ? ` (${ratio})` : ""}`;
  const style = source === result ? "marker" : "marker wider";
  return shape("a", { href: caseFragment(state, source), style: colourOf(result.device) },
    shape("title", {}, `${builtin} on ${result.device.short}: ${speed}, ${error}${verdict}`),
    shape("path", { class: style, d: FORMS.get(form), transform: `translate(${x} ${y})` }));
}

// Each allowed error, with the form that it is for.
function boundsOf(points) {
  const bounds = new Map();
  for (const { result, wider, form } of points) {
    const known = [result, wider].find((each) => each && ulpsOf(each) !== null);
    if (known && known.accuracy.allowed !== null) bounds.set(known.accuracy.allowed, form);
  }
  return bounds;
}

// Gives each point its `height`: its rate, or that over the rate of the first form on the same device.
function speedScale(points, isRelative) {
  const rateOf = ({ result }) => result.figure.rate;
  const first = [...FORMS.keys()].find((each) => points.some(({ form }) => form === each));
  const baseOf = ({ result }) => points.find((point) => point.form === first && point.result.device === result.device);
  if (isRelative) {
    const withRatio = (point) => {
      const height = rateOf(point) / rateOf(baseOf(point));
      return { ...point, height, ratio: point.form !== first && `${Number(height.toPrecision(3))}×` };
    };
    return [points.filter(baseOf).map(withRatio), `times as fast as the ${first || "full"} form`];
  }
  return [points.map((point) => ({ ...point, height: rateOf(point) })), `${points[0].result.figure.unit} a second`];
}

function chartShapes(timed, bounds, state) {
  const [points, rateTitle] = speedScale(timed, state.speed === "relative");
  const sourcesOf = ({ result, wider }) => (wider ? [wider, result] : [result]);
  const errors = errorAxis([...points.flatMap(sourcesOf).map(ulpsOf), ...bounds.keys()]);
  const rates = rateAxis(points.map(({ height }) => height));
  const placeOf = (point, source = point.result) => [errors.at(ulpsOf(source)), rates.at(point.height)];
  const line = (style, device, places) => shape("polyline", { class: style, style: colourOf(device), points: places.join(" ") });
  const inOrder = [...FORMS.keys()].flatMap((form) => points.filter((point) => point.form === form));
  return [
    ...axisShapes(errors, rates, rateTitle),
    ...[...bounds].flatMap(([allowed, form]) => [
      shape("path", { class: "bound", d: `M${errors.at(allowed)} ${CHART.top - 4}V${CHART.bottom}` }),
      shape("text",
        { class: "allowed", x: Math.min(errors.at(allowed), CHART.width - 36), y: CHART.top - 8, "text-anchor": "middle" },
        `${form || "full"} ≤ ${errorText(allowed)}`)]),
    ...[...new Set(points.map(({ result }) => result.device))].map((device) =>
      line("forms", device, inOrder.filter(({ result }) => result.device === device).map((point) => placeOf(point)))),
    ...points.filter(({ result, wider }) => wider && ulpsOf(result) !== null).map((point) =>
      line("reach", point.result.device, [placeOf(point), placeOf(point, point.wider)])),
    ...points.filter(({ wider }) => wider).map((point) => markerOf(point, point.wider, placeOf(point, point.wider), state)),
    ...points.map((point) => markerOf(point, point.result, placeOf(point), state)),
  ];
}

// In words below the chart, since markers may lie too close for labels.
function ratioLines(timed) {
  const compared = speedScale(timed, true)[0].filter(({ ratio }) => ratio);
  return [...new Set(compared.map(({ result }) => result.device))].map((device) =>
    element("p", { class: "ratios" }, deviceName(device), ": ", compared.filter(({ result }) => result.device === device)
      .map(({ builtin, ratio }) => `${builtin} ${ratio}`).join(", ")));
}

function chartCard({ name, signature, points }, state) {
  const timed = points.filter(({ result }) => result.figure), untimed = points.filter(({ result }) => !result.figure);
  const frame = { viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "group", "aria-label": `Speed against error of ${name}` };
  return element("section", { class: "card chart" }, element("h2", {}, name, " ", element("small", {}, signature)),
    timed.length > 0 && shape("svg", frame, chartShapes(timed, boundsOf(points), state)),
    state.speed === "relative" && ratioLines(timed),
    untimed.length > 0 && element("p", { class: "key" }, "No figure: ", untimed.flatMap(({ result, builtin }, index) => [
      index > 0 && ", ",
      caseLink(state, result, { title: result.reason }, `${builtin} on ${result.device.short} (${result.verdict})`)])));
}

function chartLegend(report, state, hasWider) {
  const entry = (style, d, words) => element("span", {},
    shape("svg", { viewBox: "-7 -7 14 14", width: 14, height: 14 }, shape("path", { class: style, d })), words);
  return element("section", { class: "card" },
    element("div", { class: "legend" }, speedsOf(report).devices.map((device) => deviceSwitch(device, report, state))),
    element("div", { class: "legend" }, [...FORMS].map(([form, d]) => entry("marker", d, form || "full")),
      hasWider && entry("marker wider", FORMS.get(""), "in a sweep or the corpus"), entry("bound", "M0-8V8", "allowed error")),
    element("p", { class: "key" }, "Higher is faster, and further left more exact. A click on a device's name hides it. " +
      "A filled marker has the error on the benchmark's own, ordinary inputs. ",
      hasWider ? "A hollow one has the error over all binades, at the same speed." :
      "Merge a sweep or a run of the corpus into this report to add the error over all binades."));
}

function showTradeoff(report, state) {
  const type = chartTypeOf(report, state), words = wordsOf(state.builtin);
  const devices = shownDevices(report, state);
  const charts = chartsOf(report).filter((chart) => chart.type === type)
    .map((chart) => ({ ...chart, points: chart.points.filter(({ result }) => devices.includes(result.device)) }))
    .filter(({ points }) => points.some(({ builtin }) => words.length === 0 || words.some((word) => builtin.includes(word))));
  part("charts").replaceChildren(
    chartLegend(report, state, charts.some(({ points }) => points.some(({ wider }) => wider))),
    charts.length === 0 ? element("p", { class: "card" }, "No function matches.") :
      element("div", { class: "charts" }, charts.map((chart) => chartCard(chart, state))));
}
