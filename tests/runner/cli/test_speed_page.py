"""The views of benchmarks in index.html, in Chromium."""
import re
from pathlib import Path

from made_up_runs import HOSTILE, WRONG, Case, timed, write_benchmarks, write_run
from page_harness import PageTest

MARKERS = """[...document.querySelectorAll('.chart a:has(.marker)')].map(a =>
    [a.textContent, a.lastChild.getAttribute('class'), a.lastChild.getAttribute('transform')])"""


class SpeedPage(PageTest):
    def two_devices(self) -> list[Path]:
        first = [timed("throughput/exp.float", 4e-3, ulps=1, allowed=3),
                 timed("throughput/half_exp.float", 2e-3, ulps=100, allowed=8192),
                 timed("throughput/native_exp.float", 1e-3, "undetermined", ulps=10),
                 timed("throughput/divide.float"), timed("throughput/native_divide.float", ulps=0),
                 timed("throughput/exp.double", ulps=1, allowed=3), timed("throughput/add.int"),
                 timed("latency/add.int", 2e-3, unit="calls")]
        second = [timed("throughput/exp.float", 16e-3, ulps=0, allowed=3),
                  Case("throughput/half_exp.float", "fail", WRONG), timed("latency/add.int", 1e-3, unit="calls")]
        return [write_benchmarks(self.folder / "a", first), write_benchmarks(self.folder / "b", second, "other-2")]

    def offered(self) -> list[str]:
        return self.browser.texts("nav a:not([hidden])")

    def test_bars_stand_side_by_side(self) -> None:
        self.show(*self.two_devices())
        self.assertEqual(self.offered(), ["Overview", "Speed", "Speed against error", "Cases"])
        self.assertIn("other-2 chip", self.browser.texts("#hardware td"))
        cells = self.browser.texts(".speeds td")
        self.assertEqual(cells[:6] + cells[-2:], ["250 M/s ±1%", "62.5 M/s ±1%", "500 M/s ±1%", "fail",
                                                  "1.00 G/s ±1% †", "·", "2.00 ns ±1%", "1.00 ns ±1%"])
        widths = self.browser.value("[...document.querySelectorAll('.figure i')].map(bar => bar.style.width)")
        self.assertEqual(widths[:2] + widths[-2:], ["100%", "25%", "100%", "50%"])
        self.assertEqual(self.browser.texts(".best span"), ["250 M/s", "1.00 ns"])
        self.browser.follow("#hardware a")
        self.assertEqual(self.browser.texts(".speeds td")[:2], ["62.5 M/s ±1%", "fail"])
        self.browser.follow("#hardware a")
        self.browser.press("/", 191, "/")
        self.browser.call("Input.insertText", text="LAT add")
        self.assertEqual(self.browser.texts(".speeds tbody th"), ["add.int calls"])
        self.browser.follow(".figure")
        self.assertIn("1000000 calls in 0.002 s", self.case_text())
        self.browser.resize(360, 700)
        for view in ("speed", "tradeoff"):
            self.browser.follow(f"nav [data-view={view}]")
            self.assertLessEqual(self.browser.value("document.documentElement.scrollWidth"), 360, view)

    def test_a_chart_has_each_form_at_its_speed_and_error(self) -> None:
        exp = {"builtin": "exp", "type": "float", "unit": "ulp", "allowed": 3, "values": 9, "worst": 2.5}
        corpus = write_run(self.folder / "corpus", [Case("math/exp.float", accuracy=exp)])
        self.show(*self.two_devices(), corpus, view="tradeoff")
        self.assertEqual(self.browser.texts(".chart h2"), ["divide float", "exp float"])
        self.assertEqual(self.browser.texts(".chart .allowed"), ["full ≤ 3", "half_ ≤ 8192"])
        self.assertEqual(self.browser.texts(".chart .key"), ["No figure: half_exp on other-2 (fail)"])
        markers = self.browser.value(MARKERS)
        self.assertEqual([(title, style) for title, style, _ in markers[:3]], [
            ("divide on acme-1: 1.00 G/s ±1%, its error was not measured", "marker"),
            ("native_divide on acme-1: 1.00 G/s ±1%, 0 ulp on the benchmark's inputs", "marker"),
            ("exp on acme-1: 250 M/s ±1%, 2.5 ulp in the corpus case math/exp.float", "marker wider")])
        wider, full, exact, half, native = ([float(number) for number in re.findall(r"[\d.]+", place)]
                                            for _, _, place in markers[2:])
        self.assertTrue(exact[0] < full[0] < wider[0] < native[0] < half[0], markers)
        self.assertTrue(native[1] < half[1] < full[1] == wider[1] < exact[1], markers)
        self.assertAlmostEqual(native[0] - full[0], half[0] - native[0], delta=0.2)
        self.assertAlmostEqual(full[1] - half[1], half[1] - native[1], delta=0.2)
        self.show(view="tradeoff", builtin="exp", speed="relative")
        heights = [place.split()[1] for title, _, place in self.browser.value(MARKERS) if title.startswith("exp ")]
        self.assertEqual(heights, heights[:1] * 3)
        self.assertEqual(self.browser.texts(".ratios"), ["acme-1: half_exp 2×, native_exp 4×"])
        self.show(view="tradeoff", type="double")
        self.assertEqual(self.browser.texts(".chart h2"), ["exp double"])
        self.browser.follow("nav [data-view=accuracy]")
        self.assertEqual(self.browser.texts(".map a"), ["2.5of 3"])

    def test_a_run_without_figures_has_no_speed_view(self) -> None:
        self.show(write_run(self.folder / "a", [Case("kernel/a/k")]))
        self.assertEqual(self.offered(), ["Overview", "Accuracy", "Cases"])

    def test_thousands_of_benchmarks_take_few_elements_and_text_stays_text(self) -> None:
        cases = [timed(HOSTILE, unit=HOSTILE), *(timed(f"kernel/{number}/k") for number in range(8000))]
        self.show(write_benchmarks(self.folder / "a", cases, HOSTILE))
        self.assertLess(self.browser.value("document.querySelectorAll('*').length"), 3000)
        self.assertEqual(self.browser.value("[typeof attacked, document.images.length]"), ["undefined", 0])
        self.browser.press("/", 191, "/")
        self.browser.call("Input.insertText", text="/7999/")
        self.assertEqual(self.browser.texts(".speeds tbody th"), ["7999/k results"])
