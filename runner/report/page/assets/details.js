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

function commandSection(command) {
  const text = element("pre", { class: "wrap", id: "command" }, command);
  const copy = () => {
    getSelection().selectAllChildren(text);
    if (navigator.clipboard) navigator.clipboard.writeText(command).catch(() => {});
  };
  return element("section", {}, element("div", { class: "heading" }, element("h3", {}, "Run it again"),
    element("button", { type: "button", class: "more", click: copy }, "Copy")), text);
}

function sourceSection(source) {
  const numbers = source.replace(/\n$/, "").split("\n").map((line, index) => index + 1).join("\n");
  return element("section", {}, element("h3", {}, "Source"), element("div", { class: "listing" },
    element("pre", { class: "lines", "aria-hidden": "true" }, numbers), element("pre", { id: "source" }, source)));
}

function detailSections(run, result, details) {
  return [
    element("p", {}, details.reason || (result.verdict === "pass" ? "Every value was allowed." : "")),
    factList([["Device", result.device.label], ["Status", result.status],
      ["Likely cause", isFault(result) && result.cause], ...details.facts]),
    textSection("Wrong values", details.mismatches),
    details.timing && element("section", {}, element("h3", {}, "Speed"), factList(details.timing)),
    textSection(result.isBenchmark ? "Accuracy on the benchmark's own, ordinary inputs" : "Accuracy",
      result.accuracy && accuracyText(result.accuracy)),
    result.sweep && sweepSection(result),
    details.command && commandSection(`clverdict check --replay ${runFolder(run)} ${details.command}`),
    textSection("Launch", details.launch),
    textSection("What the reference says", details.diagnostic, ""),
    textSection("Build log", details.buildLog || (details.built && "(empty)")),
    textSection("The driver's standard error", details.stderr),
    details.source && sourceSection(details.source),
    details.omitted && element("p", { class: "note" },
      "To keep this page small, the source and logs of this case are only in the run's folder."),
  ];
}

async function showCase(report, state) {
  const dialog = part("case"), entry = report.byId.get(state.case);
  if (!state.case) {
    dialog.close();
    return;
  }
  const results = entry ? entry.results : [];
  const result = results.find((each) => each.device.label === state.on) || results.find(isFault) || results[0];
  const body = element("div", {}, !result && "This report has no such case.");
  const choices = results.map((each) => element("button", {
    type: "button", "aria-pressed": each === result,
    click: () => location.replace(fragmentOf({ ...state, on: each.device.label })),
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
