// What each device claims, and how the cases that test it went.

const CLAIM_KINDS = [
  ["Versions", (claim) => claim.startsWith("OpenCL C ")], ["Features", (claim) => claim.startsWith("__")],
  ["Extensions", () => true],
];

function claimCell(device, claim) {
  const counts = device.tests.get(claim), filters = { device: device.label, claim };
  if (!counts) return element("td", { class: "none" }, "not claimed");
  if (counts.tested === 0) return element("td", {}, element("span", { class: "badge untested" }, "not tested"));
  const link = (verdict, tone, word) => counts[verdict] > 0 &&
    [" ", casesLink({ ...filters, verdict }, { class: `badge ${tone}` }, `${countText(counts[verdict])} ${word}`)];
  return element("td", {}, casesLink(filters, { class: "tested" }, plural(counts.tested, "case")),
    link("pass", "pass", "pass"), link("faults", "fault", "fail"), link("warn", "warn", "warn"));
}

function claimsCard(title, claims, devices) {
  const isTested = (claim) => devices.some(({ tests }) => tests.has(claim) && tests.get(claim).tested > 0);
  const rows = [...claims.filter(isTested), ...claims.filter((claim) => !isTested(claim))].map((claim) =>
    element("tr", {}, element("th", { scope: "row", class: "text mono" }, claim),
      devices.map((device) => claimCell(device, claim))));
  return element("section", { class: "card" }, element("h2", {}, title),
    stackedTable("claims", headRow([heading("claim"), ...devices.map((device) => heading(device.short))]), rows));
}

function showConformance({ run, devices }, state) {
  const words = wordsOf(state.q);
  const claims = run.claims.filter((claim) => words.every((word) => claim.toLowerCase().includes(word)));
  const kindOf = (claim) => CLAIM_KINDS.find(([, test]) => test(claim))[0];
  const kinds = CLAIM_KINDS.map(([title]) => [title, claims.filter((claim) => kindOf(claim) === title)]);
  part("claims").replaceChildren(
    element("p", { class: "key" }, "A case tests the version that it is built as, and each feature that it needs. " +
      "So a fault counts against all of them, whichever is to blame. Extensions of the host API are never tested."),
    ...kinds.filter(([, own]) => own.length > 0).map(([title, own]) => claimsCard(title, own, devices)),
    claims.length === 0 ? element("p", { class: "card" }, `No claim matches “${state.q}”.`) : "");
}
