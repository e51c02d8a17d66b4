// One case on one device, in a dialog.

const shellWord = (word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`);

// A run's folder is often copied from the machine that made it, and this page with it.
function runFolder(run) {
  try {
    const [, folder] = /^(.+)\/index\.html$/.exec(decodeURIComponent(location.pathname));
    return location.protocol === "file:" ? shellWord(folder) : run.folderWord;
  } catch (error) {
    return run.folderWord;
  }
}

function textSection(title, text, style = "wrap") {
  return text && element("section", {}, element("h3", {}, title), element("pre", { class: style }, text));
}

// A command is stored as the words before and after the run's folder.
function commandSection(title, id, words, run) {
  if (!words) return null;
  const command = words.join(runFolder(run)), text = element("pre", { class: "wrap", id }, command);
  const copy = () => {
    getSelection().selectAllChildren(text);
    if (navigator.clipboard) navigator.clipboard.writeText(command).catch(() => {});
  };
  return element("section", {}, element("div", { class: "heading" }, element("h3", {}, title),
    element("button", { type: "button", class: "more", click: copy }, "Copy")), text);
}

function diagnosisSection(result) {
  return element("section", { class: "diagnosis" },
    element("p", {}, severityBadge(result.severity), " ", element("b", {}, result.cause), " ", newBadge(result.isNew)),
    element("p", {}, result.recognition ? recognitionText(result) : muted("It matches none of our findings.")),
    element("p", { class: "rule" }, `Rule in the OpenCL specification: ${result.rule}`));
}

function sourceSection(source) {
  const numbers = source.replace(/\n$/, "").split("\n").map((line, index) => index + 1).join("\n");
  return element("section", {}, element("h3", {}, "Source"), element("div", { class: "listing" },
    element("pre", { class: "lines", "aria-hidden": "true" }, numbers), element("pre", { id: "source" }, source)));
}

function detailSections(run, result, details) {
  return [
    element("p", {}, details.reason || (result.verdict === "pass" ? "Every value was allowed." : "")),
    result.severity && diagnosisSection(result),
    textSection("The first wrong value", details.origin),
    commandSection("Run it again", "command", details.repeat, run),
    commandSection("Shrink it", "shrink", details.shrink, run),
    textSection("Wrong values", details.mismatches),
    textSection("Hazards: bugs of the kernel itself", details.hazards && details.hazards.join("\n")),
    details.timing && element("section", {}, element("h3", {}, "Speed"), factList(details.timing)),
    textSection(result.isBenchmark ? "Accuracy on the benchmark's own, ordinary inputs" : "Accuracy",
      result.accuracy && accuracyText(result.accuracy)),
    result.sweep && sweepSection(result),
    factList([["Device", result.device.label], ["Status", result.status], ["Tests", result.claims.join(", ")],
      ...details.facts]),
    textSection("Launch", details.launch),
    textSection("What the reference says", details.diagnostic, ""),
    textSection("Build log", details.buildLog || (details.built && "(empty)")),
    textSection("The driver's standard error", details.stderr),
    details.source && sourceSection(details.source),
    details.omitted && element("p", { class: "note" },
      "To keep this page small, the source and logs of this case are only in the run's folder."),
  ];
}

async function showCase(report, state, change) {
  const dialog = part("case"), entry = report.byId.get(state.case);
  if (!state.case) {
    dialog.close();
    return;
  }
  const results = entry ? entry.results : [];
  const named = devicesCalled(report, state.on), byRank = [...results].sort((a, b) => a.rank - b.rank);
  const result = byRank.find((each) => named.includes(each.device)) || byRank[0];
  const body = element("div", {}, !result && "This report has no such case.");
  const choices = results.map((each) => element("button", {
    type: "button", "aria-pressed": each === result,
    click: () => change({ on: each.device.label }),
  }, `${each.device.short} `, badgeOf(each)));
  dialog.replaceChildren(
    element("div", { class: "title" }, element("h2", { id: "case-title" }, state.case),
      element("button", { type: "button", click: () => dialog.close() }, "Close")),
    element("div", { class: "choices" }, choices), body);
  if (!dialog.open) dialog.showModal();
  if (!result) return;
  choices[results.indexOf(result)].focus();
  try {
    body.append(...detailSections(report.run, result, await loadDetails(result)).filter(Boolean));
  } catch (error) {
    body.append(`This browser cannot unpack the details: ${error}`);
  }
}
