// The results that runner/report/page/html.cpp wrote into the page, and the questions asked of them.

const FAULTS = new Set(["fail", "build-error", "crash", "timeout"]);
const isFault = (result) => FAULTS.has(result.verdict);
const isUnchecked = (result) => !["pass", "warn"].includes(result.verdict) && !isFault(result);
const isKnown = (result) => isFault(result) && !result.failsJob;
const isFlaky = (result) => result.status.endsWith("Flake");

// As in runner/model/route.h.
const ROUTE_IN_ID = /@(spirv|binary|link)$/;
const routeOf = (id) => (ROUTE_IN_ID.exec(id) || [null, "source"])[1];

// The size is what the text says: a rate, or the time of one unit.
const figureOf = ([rate, unit, text, spread, isTime, byHost]) =>
  ({ rate, unit, text, spread, isTime, byHost, size: isTime ? 1 / rate : rate });

// Less for a more urgent result: faults by severity and the new ones first, then warnings, then the rest.
function rankOf(result, severities) {
  const tier = isFault(result) ? 0 : result.verdict === "warn" ? 1 : 2;
  const urgency = result.isNew ? 0 : result.failsJob ? 1 : 2;
  return 100 * tier + (result.severity ? 10 * severities.indexOf(result.severity) + urgency : 0);
}

// A group's example is the first of its most urgent results.
function addToGroup(groups, key, result) {
  if (!groups.has(key)) groups.set(key, { key, count: 0, fresh: 0, example: result });
  const group = groups.get(key);
  group.count += 1;
  group.fresh += result.isNew ? 1 : 0;
  if (result.rank < group.example.rank) group.example = result;
}

const worstFirst = (groups) => [...groups.values()].sort((a, b) => a.example.rank - b.example.rank || b.count - a.count);

function deviceOf(device, index, all) {
  return {
    ...device, index, total: 0, known: 0, fresh: 0, practical: 0, counts: new Map(), severities: new Map(),
    faults: new Map(), warnings: new Map(), hazards: new Map(), unchecked: new Map(), blamed: new Map(),
    tests: new Map(device.claims.map((claim) => [claim, { tested: 0, pass: 0, faults: 0, warn: 0 }])),
    short: all.filter((other) => other.driver === device.driver).length > 1 ? device.label : device.driver,
  };
}

function countOnDevice(result) {
  const { device, verdict } = result;
  const addOne = (counts, key) => counts.set(key, (counts.get(key) || 0) + 1);
  device.total += 1;
  device.known += isKnown(result) ? 1 : 0;
  device.fresh += result.isNew ? 1 : 0;
  device.practical += result.isPractical ? 1 : 0;
  addOne(device.counts, verdict);
  for (const claim of result.claims) {
    device.tests.get(claim).tested += 1;
    device.tests.get(claim)[isFault(result) ? "faults" : verdict] += 1;
  }
  for (const kind of result.hazards) addToGroup(device.hazards, kind, result);
  if (verdict === "warn") addToGroup(device.warnings, result.group, result);
  if (isUnchecked(result)) addToGroup(device.unchecked, `${verdict}: ${result.cause}`, result);
  if (!isFault(result)) return;
  addOne(device.severities, result.severity);
  addToGroup(device.faults, result.group, result);
  for (const builtin of result.builtins) addToGroup(device.blamed, builtin, result);
}

function loadReport() {
  const run = JSON.parse(document.getElementById("run").textContent);
  const devices = run.devices.map(deviceOf), byId = new Map(), none = [];
  document.querySelectorAll("script.rows").forEach((script, block) => {
    JSON.parse(script.textContent).forEach((row, position) => {
      const [id, index, verdict, status, file, cause, reason, claims, remarks, accuracy, sweep, benchmark] = row;
      const device = devices[index];
      const result = {
        id, device, verdict: run.verdicts[verdict], status: run.statuses[status], file, cause, reason, accuracy, sweep,
        claims: claims.map((place) => device.claims[place]), hazards: none, builtins: none, block, position,
        isBenchmark: Boolean(benchmark), figure: benchmark && benchmark.length > 0 ? figureOf(benchmark) : null,
        ...remarks,
      };
      result.rank = rankOf(result, run.severities);
      if (!byId.has(id)) byId.set(id, { id, results: [] });
      byId.get(id).results.push(result);
      countOnDevice(result);
    });
  });
  return { run, devices, byId, cases: [...byId.values()] };
}

const untestedClaimsOf = (device) => device.claims.filter((claim) => device.tests.get(claim).tested === 0);

// As for --device: by its whole name, or else by the start of its driver's. No name means all.
function devicesCalled({ devices }, name) {
  const lower = (name || "").toLowerCase();
  const tests = [({ label }) => label === name, ({ driver }) => driver.toLowerCase() === lower,
    ({ driver }) => driver.toLowerCase().startsWith(lower)];
  return tests.map((test) => devices.filter(test)).find((found) => found.length > 0) || [];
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
