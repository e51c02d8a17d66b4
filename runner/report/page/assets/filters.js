// Which cases the URL's fragment asks for.

// What the verdict filter offers before the single verdicts.
const CLASSES = new Map([
  ["faults", { label: "Driver faults", test: (result) => isFault(result) }],
  ["new", { label: "New faults", test: (result) => result.isNew }],
  ["known", { label: "Known faults", test: (result) => isKnown(result) }],
  ["recognised", { label: "Recognised", test: (result) => result.recognition }],
  ["failing", { label: "Failing the job", test: (result) => result.failsJob }],
  ["hazards", { label: "With hazards", test: (result) => result.hazards.length > 0 }],
  ["practical", { label: "Practical passes", test: (result) => result.isPractical }],
  ["unchecked", { label: "Not checked", test: (result) => isUnchecked(result) }],
  ["flaky", { label: "Flaky", test: (result) => isFlaky(result) }],
]);

// Filters that links set. They have no control, so each shows as a label that can be removed.
const LINKED_FILTERS = new Map([
  ["cause", { prefix: "", test: (result, value) => result.cause === value }],
  ["group", { prefix: "", test: (result, value) => result.group === value }],
  ["claim", { prefix: "tests ", test: (result, value) => result.claims.includes(value) }],
  ["hazard", { prefix: "hazard: ", test: (result, value) => result.hazards.includes(value) }],
  ["blames", { prefix: "points at ", test: (result, value) => result.builtins.includes(value) }],
]);

const wordsOf = (text) => (text || "").toLowerCase().split(/\s+/).filter(Boolean);

function disagrees(entry) {
  const judged = entry.results.filter((result) => result.verdict !== "skip");
  return judged.some((result) => result.verdict !== judged[0].verdict);
}

const ONLY_ON_ROUTE = "only";

function isOnRoute(report, result, route) {
  if (route !== ONLY_ON_ROUTE) return routeOf(result.id) === route;
  const fromSource = isFault(result) && report.byId.get(result.id.replace(ROUTE_IN_ID, ""));
  return fromSource && fromSource.results.some(({ device, verdict }) => device === result.device && verdict === "pass");
}

function searchTextOf(result) {
  result.text = result.text || [
    result.id, result.file, result.verdict, result.severity, result.rule, result.cause, result.reason, result.recognition,
    result.isNew && "new", result.isPractical && "practical", isFlaky(result) && "flaky",
    ...result.hazards.map((kind) => `hazard ${kind}`), ...result.claims,
  ].filter(Boolean).join("\n").toLowerCase();
  return result.text;
}

// Whether one result is what the filters of `state` ask for.
function resultTest(report, state) {
  const kind = CLASSES.get(state.verdict), devices = devicesCalled(report, state.device), words = wordsOf(state.q);
  const linked = [...LINKED_FILTERS].filter(([name]) => state[name]);
  return (result) =>
    devices.includes(result.device) && (!state.severity || result.severity === state.severity) &&
    (!state.verdict || (kind ? kind.test(result) : result.verdict === state.verdict)) &&
    (!state.route || isOnRoute(report, result, state.route)) &&
    linked.every(([name, { test }]) => test(result, state[name])) &&
    words.every((word) => searchTextOf(result).includes(word));
}

// Worst first, each with its results that pass the filters.
function selectCases(report, state) {
  const test = resultTest(report, state);
  return report.cases.filter((entry) => !state.disagree || disagrees(entry))
    .map((entry) => ({ entry, matching: entry.results.filter(test).sort((a, b) => a.rank - b.rank) }))
    .filter(({ matching }) => matching.length > 0)
    .sort((a, b) => a.matching[0].rank - b.matching[0].rank);
}
