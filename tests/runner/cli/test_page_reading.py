"""What a reader does with index.html, in Chromium and in Firefox."""
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from browser import Browser, Page
from firefox import Firefox
from harness import EndToEnd
from made_up_runs import WRONG, Case, crash, many_cases, timed, write_benchmarks, write_run, wrong

ROWS = "#table tbody th"
CLAIMS = {"version": "OpenCL 3.0", "language_versions": [120, 300], "features": ["cl_khr_fp64", "cl_khr_icd"]}
DOUBLES = {"uses": ["CL1.2", "cl_khr_fp64"]}
EXP = {"builtin": "exp", "type": "float", "unit": "ulp", "allowed": 3, "values": 9, "worst": 0.8}
# Those of the visible headings and figures that reach beyond the window.
CUT_OFF = """[...document.querySelectorAll('h2, h3, .badge, .figure span, .number, td')].filter(node =>
    !node.closest('.map') && node.getBoundingClientRect().right > innerWidth).map(node => node.textContent)"""


def measured(builtin: str) -> Case:
    return Case(f"math/{builtin}.float", generated=True, accuracy={**EXP, "builtin": builtin})


class Reading(EndToEnd):
    browser: Page

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = cls.start_browser(Path(cls.enterClassContext(TemporaryDirectory(ignore_cleanup_errors=True))))

    @classmethod
    def start_browser(cls, profile: Path) -> Page:
        chromium = Browser(profile)
        cls.addClassCleanup(chromium.close)
        return chromium

    def setUp(self) -> None:
        super().setUp()
        hazard = {"hazards": [{"kind": "data race", "line": 5, "message": "two writes"}]}
        first = [*(wrong(f"zero{number}", "sign-of-zero", "exp") for number in range(9)),
                 *(crash(f"boom_{name}", f"fatal: {name}", status="ExpectedFail") for name in "abcdefghijkl"),
                 wrong("both", "other-value", more=DOUBLES), Case("double", more=DOUBLES), Case("racy", result=hazard),
                 Case("native", result={"practical": True}), Case("doubtful", "warn", WRONG), measured("exp"),
                 measured("log")]
        second = [crash("both"), Case("double", "skip", "no doubles"), measured("exp")]
        self.runs = [write_run(self.folder / "a", first, "acme-1 (Chip)", {**CLAIMS, "driver": "acme-1"},
                               options={"quick": True}),
                     write_run(self.folder / "b", second, "other-2", {**CLAIMS, "features": ["cl_khr_fp16"]})]
        self.report(*self.runs)

    def report(self, *runs: Path) -> None:
        self.clverdict("report", *runs, "--out", self.out, "--overwrite")

    def show(self, width: int = 1200, **state: str) -> None:
        self.browser.resize(width, 700)
        self.browser.open(self.out / "index.html", "#" + urlencode(state))

    def test_the_worst_come_first_and_no_crash_or_new_fault_is_hidden(self) -> None:
        self.show()
        self.assertEqual(self.browser.texts(".device .faults .severity"),
                         ["crash"] * 12 + ["miscompile", "edge-case", "crash"])
        self.assertEqual(self.browser.texts(".glance .group .severity"), ["crash", "miscompile", "crash"])
        self.assertEqual(self.browser.texts(".glance:last-child .gaps li"),
                         ["2 of its 3 claims: OpenCL C 3.0, cl_khr_fp16", "1 case, skip: no doubles"])
        self.assertEqual(self.browser.texts(".glance .legend .new"), ["10 new", "1 new"])
        self.browser.follow(".glance .new")
        self.assertEqual(self.browser.texts(ROWS), ["both", *(f"zero{number}" for number in range(9))])
        self.assertEqual(len(self.browser.texts("#table .new")), 11)

    def test_a_case_has_its_diagnosis_and_its_commands(self) -> None:
        self.show(case="zero3")
        self.browser.wait_for("document.querySelector('#shrink')")
        self.assertEqual(self.browser.texts(".diagnosis p"), ["edge-case Wrong values from exp new",
                                                              "It matches none of our findings.",
                                                              "Rule in the OpenCL specification: Edge Case Behavior"])
        self.assertEqual(self.browser.texts("#shrink"),
                         [f"clverdict repro {self.out} zero3 --out repro-zero3 --device acme-1"])

    def test_the_conformance_table_leads_to_its_cases(self) -> None:
        self.show(view="conformance")
        cells = self.browser.texts(".claims tbody tr > *")
        self.assertEqual([cells[row:row + 3] for row in range(3, len(cells), 3)],
                         [["OpenCL C 3.0", "not tested", "not tested"],
                          ["cl_khr_fp64", "2 cases 1 pass 1 fail", "not claimed"],
                          ["cl_khr_fp16", "not claimed", "not tested"], ["cl_khr_icd", "not tested", "not claimed"]])
        self.browser.follow(".claims a.fault[href*=fp64]")
        self.assertEqual(self.browser.texts(ROWS), ["both"])

    def test_what_is_neither_a_fault_nor_a_plain_pass_has_its_place(self) -> None:
        for topic, case in (("hazards", "racy"), ("practical", "native"), ("warnings", "doubtful"),
                            ("untested", "double")):
            self.show()
            self.browser.follow(f".device .{topic} a[href*='view=cases']")
            self.assertEqual(self.browser.texts(ROWS), [case])
        self.assertRegex(self.browser.texts("#notes")[0], "acme-1.* was partial: quick subset")

    def test_devices_that_fail_differently_each_have_their_reason(self) -> None:
        self.show(view="cases", q="both")
        self.assertEqual(self.browser.texts(".reason div"),
                         [f"acme-1: {WRONG}", "other-2: SIGSEGV while running a launch"])

    def test_the_map_is_not_green_for_a_builtin_with_a_fault_elsewhere(self) -> None:
        self.show(view="accuracy")
        self.assertEqual(self.browser.value("[...document.querySelectorAll('.map .cell')].map(a => a.className)"),
                         ["cell elsewhere", "cell within", "cell within"])
        self.browser.follow(".blamed")
        self.assertEqual(len(self.browser.texts(ROWS)), 9)

    def test_search_and_short_names(self) -> None:
        for state, cases in [({"q": "skip"}, ["double"]), ({"q": "cl_khr_fp64 pass"}, ["double"]),
                             ({"q": "hazard"}, ["racy"]), ({"q": "crash", "device": "other"}, ["both"]),
                             ({"q": "miscompile", "device": "acme-1"}, ["both"])]:
            self.show(view="cases", **state)
            self.assertEqual(self.browser.texts(ROWS), cases, state)
        self.assertEqual(self.browser.value("document.getElementById('device').value"), "acme-1 (Chip)")
        self.show(case="both", on="acme")
        self.assertEqual(self.browser.texts("[aria-pressed=true]"), ["acme-1 fail"])
        for state, words in [({"view": "cases", "q": "zzz"}, "No case matches “zzz”"),
                             ({"view": "cases", "device": "zzz"}, "no device called “zzz”"),
                             ({"view": "accuracy", "builtin": "zzz"}, "No builtin matches “zzz”"),
                             ({"view": "conformance", "q": "zzz"}, "No claim matches “zzz”")]:
            self.show(**state)
            self.assertIn(words, self.browser.value("document.body.innerText"))

    def test_back_leaves_the_view_and_places_are_kept(self) -> None:
        place, link = "[Math.round(scrollY), document.activeElement.textContent]", ".device tr:nth-child(9) small a"
        self.show(view="accuracy")
        self.browser.follow("nav [data-view=overview]")
        self.browser.value("scrollTo(0, 900)")
        self.browser.follow(link)
        self.browser.follow("dialog .title button")
        self.assertEqual(self.browser.value(place), [900, "boom_i"])
        self.browser.follow(".device .cause")
        self.assertEqual(self.browser.value("scrollY"), 0)
        self.browser.go_back()
        self.assertEqual(self.browser.value(place), [900, "SIGSEGV while running a launch: fatal: a"])
        self.browser.follow(link)
        self.browser.follow("dialog .title button")
        self.browser.go_back()
        self.assertEqual(self.browser.value("[location.hash, document.querySelector('dialog').open]"),
                         ["#view=accuracy", False])

    def test_headings_and_figures_fit_a_narrow_window(self) -> None:
        sweep = {"builtin": "exp", "type": "float", "inputs": 1 << 32, "exhaustive": True,
                 "worst_input": ["0x3f800000"], "histogram": [{"up_to": 0.5, "count": 9}]}
        forms = [timed("throughput/exp.float", ulps=1), timed("throughput/native_exp.float", ulps=9)]
        self.report(*self.runs, write_benchmarks(self.folder / "c", forms, "third-3"),
                    write_benchmarks(self.folder / "d", forms, "fourth-4"),
                    write_run(self.folder / "e", [Case("sweep/exp.float", accuracy=EXP, more={"sweep": sweep})], "e-5"))
        for view in ("overview", "conformance", "accuracy", "sweeps", "speed", "tradeoff", "cases"):
            self.show(375, view=view)
            self.assertEqual(self.browser.value(CUT_OFF), [], view)

    def test_compressed_details_open(self) -> None:
        self.report(write_run(self.folder / "many", many_cases(12_000)))
        self.show(case="row011999/k")
        self.browser.wait_for("document.querySelector('#source')")
        self.assertIn("application/zlib", (self.out / "index.html").read_text())
        self.assertIn("number 11999", self.browser.texts("#source")[0])


class ReadingInFirefox(Reading):
    @classmethod
    def start_browser(cls, profile: Path) -> Page:
        firefox = Firefox(profile)
        cls.addClassCleanup(firefox.close)
        return firefox
