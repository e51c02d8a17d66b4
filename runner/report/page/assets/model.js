// The results that runner/report/page/html.cpp wrote into the page, and the questions asked of them.

const FAULTS = new Set(["fail", "build-error", "crash", "timeout"]);
const isFault = (result) => FAULTS.has(result.verdict);
const isUnchecked = (result) => !["pass", "warn"].includes(result.verdict) && !isFault(result);
const isKnown = (result) => isFault(result) && !result.failsJob;
const isFlaky = (result) => result.status.endsWith("Flake");

// What the verdict filter offers before the single verdicts.
const CLASSES = new Map([
  ["faults", { label: "Driver faults", test: isFault }],
  ["new", { label: "Failing the job", test: (result) => result.failsJob }],
  ["unchecked", { label: "Not checked", test: isUnchecked }],
  ["flaky", { label: "Flaky", test: isFlaky }],
]);

function addToGroup(groups, key, result) {
  if (!groups.has(key)) groups.set(key, { cause: result.cause, verdict: result.verdict, count: 0, example: result });
  groups.get(key).count += 1;
}

const commonestFirst = (groups) => [...groups.values()].sort((a, b) => b.count - a.count);

// The size is what the text says: a rate, or the time of one unit.
const figureOf = ([rate, unit, text, spread, isTime, byHost]) =>
  ({ rate, unit, text, spread, isTime, byHost, size: isTime ? 1 / rate : rate });

function loadReport() {
  const run = JSON.parse(document.getElementById("run").textContent);
  const devices = run.devices.map((device, index) => ({
    ...device, index, total: 0, known: 0, counts: new Map(), faults: new Map(), warnings: new Map(),
    unchecked: new Map(),
    short: run.devices.filter((other) => other.driver === device.driver).length > 1 ? device.label : device.driver,
  }));
  const byId = new Map();
  document.querySelectorAll("script.rows").forEach((script, block) => {
    JSON.parse(script.textContent).forEach((row, position) => {
      const [id, index, verdict, status, failsJob, file, cause, reason, accuracy, sweep, benchmark] = row;
      const device = devices[index];
      const result = {
        id, device, verdict: run.verdicts[verdict], status: run.statuses[status], failsJob: failsJob === 1,
        file, cause, reason, accuracy, sweep, block, position,
        isBenchmark: Boolean(benchmark), figure: benchmark && benchmark.length > 0 ? figureOf(benchmark) : null,
      };
      if (!byId.has(id)) byId.set(id, { id, results: [], text: null });
      byId.get(id).results.push(result);
      device.total += 1;
      device.known += isKnown(result) ? 1 : 0;
      device.counts.set(result.verdict, (device.counts.get(result.verdict) || 0) + 1);
      if (isFault(result)) addToGroup(device.faults, cause, result);
      if (result.verdict === "warn") addToGroup(device.warnings, cause, result);
      if (isUnchecked(result)) addToGroup(device.unchecked, `${result.verdict} ${cause}`, result);
    });
  });
  const faulty = [], others = [];
  for (const entry of byId.values()) (entry.results.some(isFault) ? faulty : others).push(entry);
  return { run, devices, byId, cases: faulty.concat(others) };
}

function disagrees(entry) {
  const judged = entry.results.filter((result) => result.verdict !== "skip");
  return judged.some((result) => result.verdict !== judged[0].verdict);
}

function searchTextOf(entry) {
  if (entry.text === null) {
    const parts = entry.results.map((result) => `${result.file}\n${result.cause}\n${result.reason}`);
    entry.text = `${entry.id}\n${parts.join("\n")}`.toLowerCase();
  }
  return entry.text;
}

// Whether one result is what the filters of `state` ask for.
function resultTest(state) {
  const kind = CLASSES.get(state.verdict);
  return (result) =>
    (!state.device || result.device.label === state.device) &&
    (!state.cause || result.cause === state.cause) &&
    (!state.verdict || (kind ? kind.test(result) : result.verdict === state.verdict));
}

const wordsOf = (text) => (text || "").toLowerCase().split(/\s+/).filter(Boolean);

function selectCases(report, state) {
  const words = wordsOf(state.q);
  const test = resultTest(state);
  return report.cases.filter((entry) =>
    entry.results.some(test) && (!state.disagree || disagrees(entry)) &&
    words.every((word) => searchTextOf(entry).includes(word)));
}

// A block of details is parsed only when one of its cases is opened.
async function loadBlock(index) {
  const script = document.querySelectorAll("script.details")[index];
  if (script.type === "application/json") return JSON.parse(script.textContent);
  const bytes = Uint8Array.from(atob(script.textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

async function loadDetails(result) {
  const block = await loadBlock(result.block);
  const details = block.cases[result.position];
  if (!details.sourceAt) return details;
  const [home, position] = details.sourceAt;
  return { ...details, source: (home === result.block ? block : await loadBlock(home)).sources[position] };
}
