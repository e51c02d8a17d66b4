"""index.html in Chromium."""
import os
from pathlib import Path
from urllib.parse import urlencode

from harness import CLVERDICT, json_lines, kernel
from made_up_runs import HOSTILE, WRONG, Case, hostile_case, many_cases, write_run
from page_harness import PageTest

ROWS = "#table tbody th"


class Page(PageTest):
    def two_devices(self) -> list[Path]:
        exp = {"builtin": "exp", "type": "float4", "unit": "ulp", "allowed": 3, "values": 9}
        return [write_run(self.folder / "a", [Case("same"), Case("differs", "fail", WRONG), Case("needs_half"),
                                              Case("math/exp.float4", accuracy={**exp, "worst": 0.8})]),
                write_run(self.folder / "b", [Case("same"), Case("differs"), Case("needs_half", "skip", "no half"),
                                              Case("math/exp.float4", "fail", WRONG, accuracy={**exp, "worst": 41.5}),
                                              Case("math/exp.double", "crash", "SIGSEGV")], device="other-2")]

    def test_a_route_shows_its_cases_and_the_faults_that_source_lacks(self) -> None:
        cases = [Case("a"), Case("a@spirv", "fail", WRONG), Case("b", "fail", WRONG), Case("b@spirv", "fail", WRONG)]
        self.show(write_run(self.folder / "a", cases), view="cases", route="spirv")
        self.assertEqual(self.browser.texts(ROWS), ["a@spirv", "b@spirv"])
        self.show(view="cases", route="only")
        self.assertEqual(self.browser.texts(ROWS), ["a@spirv"])

    def test_a_sweep_shows_its_figures_and_its_histogram(self) -> None:
        self.use_shim("ulps:5", match="exp(")
        self.clverdict("sweep", "exp", "ilogb", "--samples", "600", "--out", self.folder / "swept")
        self.show(self.folder / "swept", *self.two_devices(), view="sweeps")
        (sweep, _) = [case["sweep"] for case in json_lines(self.out / "cases.jsonl") if "sweep" in case]
        cells = self.browser.texts("#sweeps tbody tr:first-child > *")
        self.assertEqual([cells[i] for i in (0, 2, 3, 4, 6, 7)],
                         ["sweep/exp.float", "fail", "600 samples", str(sweep["violations"]), "3",
                          *sweep["worst_input"]])
        self.assertEqual(len(self.browser.texts("#sweeps tbody tr")), 2)
        self.browser.follow("#sweeps tbody a")
        self.assertIn("Wrong values from exp", self.case_text())
        counts = [int(text) for text in self.browser.texts(".histogram tbody td.number")]
        self.assertEqual(counts[:len(sweep["histogram"])], [each["count"] for each in sweep["histogram"]])
        self.assertEqual((sum(counts), len(counts) > len(sweep["histogram"])), (600, True))

    def test_a_real_fault_opens_to_a_command_that_repeats_it(self) -> None:
        self.out = self.folder / "it's $(out)"
        self.write("good.cl", kernel())
        self.write("it's bad.cl", kernel(value="in[i] ^ 77"))
        self.use_shim("corrupt", match="^ 77")
        self.assertEqual(self.run_kernels().code, 1)
        self.show()
        self.assertIn("not a Khronos certification", self.browser.value("document.body.innerText"))
        self.browser.follow(".groups small a")
        for expected in ("in[i] ^ 77", "clverdict: launch", ", allowed 0x", "Build log"):
            self.assertIn(expected, self.case_text())
        self.environment["PATH"] = f"{CLVERDICT.parent}:{os.environ['PATH']}"
        again = self.command("sh", "-c", self.browser.texts("#command")[0])
        self.assertEqual((again.code, "bad/k: fail" in again.stdout, "good" in again.stdout), (1, True, False))

    def test_hostile_text_stays_text(self) -> None:
        self.show(write_run(self.folder / "</script><!--<script>", [hostile_case()], device=HOSTILE, finished=False))
        for view in ("accuracy", "cases"):
            self.browser.follow(f"nav [data-view={view}]")
        self.browser.follow(f"{ROWS} a")
        self.case_text()
        shown = HOSTILE.replace("\x1b", r"\x1b").replace("\x00\x07", r"\x00\x07").replace("\u202e", r"\xe2\x80\xae")
        self.assertEqual(self.browser.texts("#source"), [shown + "\\xff\nlast line\n"])
        self.assertEqual(self.browser.value("[typeof attacked, document.images.length]"), ["undefined", 0])
        words = self.command("bash", "-c", 'clverdict() { printf %s "$5"; }; ' + self.browser.texts("#command")[0])
        self.assertEqual(words.stdout, hostile_case().id.split("\x00")[0])  # no argument can hold a NUL
        self.assertFalse((self.folder / "made").exists())

    def test_filters(self) -> None:
        self.show(*self.two_devices())
        self.browser.follow("#overview a[href*=disagree]")
        self.assertEqual(self.browser.texts(ROWS), ["differs", "math/exp.float4"])
        for state, expected in [({"verdict": "faults", "device": "acme-1"}, ["differs"]),
                                ({"verdict": "skip"}, ["needs_half"]),
                                ({"q": "EXP sigsegv"}, ["math/exp.double"]), ({"q": "nothing"}, [])]:
            self.browser.open(self.out / "index.html", "#" + urlencode({"view": "cases", **state}))
            self.assertEqual(self.browser.texts(ROWS), expected)

    def test_the_map_shows_each_error_against_its_bound(self) -> None:
        self.show(*self.two_devices(), view="accuracy")
        cells = self.browser.value("[...document.querySelectorAll('.map a')].map(a => [a.className, a.innerText])")
        self.assertEqual(cells, [["cell within", "0.8\nof 3"], ["cell fault", "41.5 !\nof 3"],
                                 ["cell warn", "crash\nno figure"]])
        self.browser.follow(".map .fault")
        self.assertIn("41.5 ulp; 3 is allowed", self.case_text())

    def test_the_keyboard_is_enough_and_a_narrow_window_too(self) -> None:
        self.show(*self.two_devices())
        self.browser.press("/", 191, "/")
        self.browser.call("Input.insertText", text="needs")
        self.assertEqual(self.browser.texts(ROWS), ["needs_half"])
        for _ in range(5):
            self.browser.press("Tab", 9)
        self.browser.press("Enter", 13, "\r")
        self.assertIn("no half", self.case_text())
        self.browser.press("Escape", 27)
        self.browser.wait_for("!location.hash.includes('case=')")
        self.assertEqual(self.browser.value("document.activeElement.textContent"), "needs_half")
        self.browser.resize(360, 700)
        for view in ("overview", "accuracy", "cases"):
            self.browser.follow(f"nav [data-view={view}]")
            self.assertLessEqual(self.browser.value("document.documentElement.scrollWidth"), 360, view)

    def peak_memory_of_report(self, rows: int) -> int:
        run = write_run(self.folder / str(rows), many_cases(rows))
        return self.peak_memory("report", run, "--out", self.out, "--overwrite")

    def test_100000_rows_take_little_memory_and_few_elements(self) -> None:
        small, large = self.peak_memory_of_report(10_000), self.peak_memory_of_report(100_000)
        print(f"peak memory: {small >> 10} KiB for 10,000 rows, {large >> 10} KiB for 100,000")
        self.assertLess(large, 2 * small)
        self.show(view="cases")
        self.assertEqual(self.browser.texts("#count"), ["100,000 cases, page 1 of 1,000"])
        self.browser.follow("#next")
        self.assertEqual(self.browser.texts(ROWS)[0], "row005007/k")
        self.assertLess(self.browser.value("document.querySelectorAll('*').length"), 3000)
        self.browser.press("/", 191, "/")
        self.browser.call("Input.insertText", text="row09999")
        self.assertEqual(self.browser.texts("#count"), ["10 cases"])
        self.browser.value("location.hash = 'case=row099998/k'")
        self.assertIn("/* number 99998 */", self.case_text())
