// Keeps the controls, the URL's fragment and the view in step.

const VIEWS = new Map([
  ["overview", showOverview], ["conformance", showConformance], ["accuracy", showAccuracy], ["sweeps", showSweeps],
  ["speed", showSpeed], ["tradeoff", showTradeoff], ["cases", showCases],
]);
// For each control, the part of the state that it sets.
const CONTROLS = {
  search: "q", verdict: "verdict", severity: "severity", device: "device", disagree: "disagree", "claim-search": "q",
  route: "route", builtin: "builtin", "map-device": "device",
  "speed-search": "q", kind: "kind", bars: "bars", "chart-search": "builtin", "chart-type": "type", "chart-speed": "speed",
};

function fillControls({ run, devices, cases }) {
  part("verdict").append(option("", "Any"), ...[...CLASSES].map(([value, { label }]) => option(value, label)),
    ...run.verdicts.map((verdict) => option(verdict, verdict)));
  part("severity").append(option("", "Any"), ...run.severities.map((severity) => option(severity, severity)));
  for (const id of ["device", "map-device"]) {
    part(id).append(option("", "All"), ...devices.map((device) => option(device.label, device.short)));
  }
  for (const id of ["device", "map-device", "disagree"]) part(id).parentNode.hidden = devices.length < 2;
  const routes = [...new Set(cases.map(({ id }) => routeOf(id)))];
  part("route").append(option("", "Any"), ...routes.map((route) => option(route, route)),
    option(ONLY_ON_ROUTE, "Faults that pass from source"));
  part("route").parentNode.hidden = routes.length < 2;
  part("scope").textContent = `${plural(cases.length, "case")} on ${plural(devices.length, "device")} · ${run.scope}`;
  part("notes").append(...run.notes.map((note) => element("p", {}, note)));
}

function offerViews(report) {
  const speeds = speedsOf(report), onlyBenchmarks = speeds.isTimed && speeds.entries.length === report.cases.length;
  const offered = {
    conformance: !onlyBenchmarks && report.run.claims.length > 0,
    accuracy: !onlyBenchmarks, sweeps: sweepsOf(report).length > 0, speed: speeds.isTimed, tradeoff: chartsOf(report).length > 0,
  };
  for (const [view, isOffered] of Object.entries(offered)) document.querySelector(`nav [data-view=${view}]`).hidden = !isOffered;
  part("kind").append(option("", "All"), ...speeds.kinds.map((kind) => option(kind, kind)));
  part("chart-type").append(...chartTypesOf(report).map((type) => option(type, type)));
  if (onlyBenchmarks && location.hash === "") history.replaceState(null, "", fragmentOf({ view: "speed" }));
}

function setControls(report, state) {
  const devices = devicesCalled(report, state.device);
  const device = state.device && devices.length === 1 ? devices[0].label : "";
  const values = { ...state, device, type: chartTypeOf(report, state) };
  for (const [id, name] of Object.entries(CONTROLS)) {
    if (part(id).type === "checkbox") part(id).checked = Boolean(values[name]);
    else if (part(id).value !== (values[name] || "")) part(id).value = values[name] || "";
  }
}

function start() {
  const report = loadReport();
  // A view is drawn anew only for another state, so that what was unfolded in it stays so.
  const drawnFor = new Map();
  let shownPage = null;

  function showView(state, key) {
    for (const link of document.querySelectorAll("nav a")) {
      part(link.dataset.view).hidden = link.dataset.view !== state.view;
      if (link.dataset.view === state.view) link.setAttribute("aria-current", "page");
      else link.removeAttribute("aria-current");
    }
    setControls(report, state);
    if (drawnFor.get(state.view) !== key) VIEWS.get(state.view)(report, state);
    drawnFor.set(state.view, key);
  }

  function show() {
    const state = currentState();
    const beneath = { ...state, view: VIEWS.has(state.view) ? state.view : "overview", case: "", on: "" };
    const key = JSON.stringify(Object.entries(beneath).filter(([, value]) => value).sort());
    const place = enterEntry(key, Boolean(state.case)), page = `${beneath.view} ${beneath.page || 1}`;
    showView(beneath, key);
    showCase(report, state, change);
    if (place) returnTo(place);
    else if (page !== shownPage) window.scrollTo(0, 0);
    shownPage = page;
  }

  function change(changes) {
    history.replaceState(history.state, "", fragmentOf({ ...currentState(), ...changes }));
    show();
  }

  // Closing undoes the opening, so that Back then leaves the view and does not open the case again.
  function closeCase() {
    if (part("case").open || !currentState().case) return;
    if (history.state.isOverlay) history.back();
    else change({ case: "", on: "" });
  }

  function goToSearch(event) {
    if (event.key !== "/" || event.target.matches("input, select") || part("case").open) return;
    event.preventDefault();
    const own = document.querySelector("main > :not([hidden]) input[type=search]");
    if (!own) {
      history.pushState(null, "", fragmentOf({ view: "cases" }));
      show();
    }
    (own || part("search")).focus();
  }

  fillControls(report);
  offerViews(report);
  keepPlaces();
  for (const [id, name] of Object.entries(CONTROLS)) {
    const control = part(id);
    control.addEventListener(control.type === "search" ? "input" : "change", () =>
      change({ [name]: control.type === "checkbox" ? control.checked && "1" : control.value, page: "" }));
  }
  part("case").addEventListener("close", closeCase);
  document.addEventListener("keydown", goToSearch);
  window.addEventListener("hashchange", show);
  show();
}

document.addEventListener("DOMContentLoaded", start);
