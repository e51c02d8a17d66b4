// Keeps the controls, the URL's fragment and the view in step.

const VIEWS = new Map([
  ["overview", showOverview], ["accuracy", showAccuracy], ["sweeps", showSweeps], ["speed", showSpeed],
  ["tradeoff", showTradeoff], ["cases", showCases],
]);
// For each control, the part of the state that it sets.
const CONTROLS = {
  search: "q", verdict: "verdict", device: "device", disagree: "disagree", builtin: "builtin", "map-device": "device",
  "speed-search": "q", kind: "kind", bars: "bars", "chart-search": "builtin", "chart-type": "type", "chart-speed": "speed",
};

function fillControls({ run, devices, cases }) {
  part("verdict").append(option("", "Any"), ...[...CLASSES].map(([value, { label }]) => option(value, label)),
    ...run.verdicts.map((verdict) => option(verdict, verdict)));
  for (const id of ["device", "map-device"]) {
    part(id).append(option("", "All"), ...devices.map((device) => option(device.label, device.short)));
  }
  for (const id of ["device", "map-device", "disagree"]) part(id).parentNode.hidden = devices.length < 2;
  part("scope").textContent = `${plural(cases.length, "case")} on ${plural(devices.length, "device")} · ${run.scope}`;
  part("notes").append(...run.notes.map((note) => element("p", { class: "note" }, note)));
}

function offerViews(report) {
  const speeds = speedsOf(report), onlyBenchmarks = speeds.isTimed && speeds.entries.length === report.cases.length;
  const offered = {
    accuracy: !onlyBenchmarks, sweeps: sweepsOf(report).length > 0, speed: speeds.isTimed, tradeoff: chartsOf(report).length > 0,
  };
  for (const [view, isOffered] of Object.entries(offered)) document.querySelector(`nav [data-view=${view}]`).hidden = !isOffered;
  part("kind").append(option("", "All"), ...speeds.kinds.map((kind) => option(kind, kind)));
  part("chart-type").append(...chartTypesOf(report).map((type) => option(type, type)));
  if (onlyBenchmarks && location.hash === "") history.replaceState(null, "", fragmentOf({ view: "speed" }));
}

function start() {
  const report = loadReport();
  let shownFragment = null;

  function show() {
    const state = currentState(), beneath = { ...state, case: "", on: "" };
    const view = VIEWS.has(state.view) ? state.view : "overview";
    // Opening a case leaves the view alone, so that closing it returns the focus to its link.
    if (fragmentOf(beneath) !== shownFragment) {
      shownFragment = fragmentOf(beneath);
      for (const link of document.querySelectorAll("nav a")) {
        part(link.dataset.view).hidden = link.dataset.view !== view;
        if (link.dataset.view === view) link.setAttribute("aria-current", "page");
        else link.removeAttribute("aria-current");
      }
      for (const [id, name] of Object.entries(CONTROLS)) {
        if (part(id).type === "checkbox") part(id).checked = Boolean(state[name]);
        else if (part(id).value !== (state[name] || "")) part(id).value = state[name] || "";
      }
      VIEWS.get(view)(report, beneath);
      window.scrollTo(0, 0);
    }
    showCase(report, state);
  }

  function change(changes) {
    history.replaceState(null, "", fragmentOf({ ...currentState(), ...changes }));
    show();
  }

  fillControls(report);
  offerViews(report);
  for (const [id, name] of Object.entries(CONTROLS)) {
    const control = part(id);
    control.addEventListener(control.type === "search" ? "input" : "change", () =>
      change({ [name]: control.type === "checkbox" ? control.checked && "1" : control.value, page: "" }));
  }
  part("case").addEventListener("close", () => part("case").open || change({ case: "", on: "" }));
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, select") || part("case").open) return;
    event.preventDefault();
    const own = document.querySelector("main > :not([hidden]) .wide input");
    if (!own) change({ view: "cases" });
    (own || part("search")).focus();
  });
  window.addEventListener("hashchange", show);
  show();
}

document.addEventListener("DOMContentLoaded", start);
