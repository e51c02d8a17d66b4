"""results/findings.md is what its data says, and scripts/findings refuses data that is wrong."""
import subprocess
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
FAULT = """
[[finding]]
what = "`a | b` is wrong."
verdict = "fault"
severity = "accuracy"
rule = "Operators"
needs = "A vector."
cts = "partly"
cts_tests = ["basic/if"]
cts_gap = "It has scalars."
corpus = ["faults/*"]
signs.builtins = ["sin"]
signs.symptoms = ["near-miss"]
[finding.on.acme]
examples = ["math/sin.float"]
cases = 2
dataset = ["0123456ab"]
"""
WARNING = FAULT.replace('"fault"', '"warn"\narguable = "It is a should."')


def findings(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([ROOT / "scripts/findings", *arguments], capture_output=True, text=True)


class Findings(unittest.TestCase):
    def setUp(self) -> None:
        self.results = Path(self.enterContext(TemporaryDirectory()))
        self.page = self.results / "findings.md"
        for folder in ("findings", "acme"):
            (self.results / folder).mkdir()
        (self.results / "findings/drivers.toml").write_text('[acme]\ntitle = "Acme 1.0"\ntype = "GPU"\n')
        (self.results / "acme/baseline.csv").write_text("# Faults\nmath/sin.float,Fail\nfaults/loop/k,Crash\n")

    def run_on(self, data: str, *options: str) -> subprocess.CompletedProcess[str]:
        (self.results / "findings/math.toml").write_text(data)
        return findings(self.results, *options)

    def test_the_page_is_current_and_each_example_of_a_fault_is_in_its_baseline(self) -> None:
        done = findings("--check")
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_a_stale_page_is_found_and_left_alone(self) -> None:
        self.assertEqual(self.run_on(FAULT, "--check").returncode, 1)
        self.assertEqual(self.run_on(FAULT).returncode, 0)
        self.assertEqual(self.run_on(FAULT, "--check").returncode, 0)
        self.assertEqual(self.run_on(WARNING, "--check").returncode, 1)
        self.assertNotIn("It is a should.", self.page.read_text())

    def test_the_worst_come_first_and_warnings_last(self) -> None:
        self.run_on(WARNING.replace("accuracy", "crash") + FAULT + FAULT.replace("accuracy", "miscompile"))
        lines = self.page.read_text().splitlines()
        self.assertEqual([line for line in lines if line.startswith("###")],
                         ["### Wrong results", "### Accuracy", "### Warnings"])
        self.assertIn("| [Acme 1.0](#acme-10) | 0 | 1 | 0 | 1 | 0 | 1 |", lines)
        self.assertIn(r"`a \| b`", self.page.read_text())

    def test_only_a_fault_must_name_a_case_of_the_baseline(self) -> None:
        for example, status in (("math/sin", 0), ("faults/loop", 0), ("math/sin.f", 2), ("math/cos.float", 2)):
            with self.subTest(example=example):
                self.assertEqual(self.run_on(FAULT.replace("math/sin.float", example)).returncode, status)
                self.assertEqual(self.run_on(WARNING.replace("math/sin.float", example)).returncode, 0)

    def test_counts_that_miss_the_baseline_get_a_note(self) -> None:
        self.assertEqual(self.run_on(FAULT + WARNING).stderr, "")
        done = self.run_on(FAULT.replace("cases = 2", "cases = 3"))
        self.assertEqual(done.returncode, 0)
        self.assertIn("count 3 cases, and its baseline has 2", done.stderr)

    def test_a_case_of_the_baseline_that_no_finding_names_gets_a_note(self) -> None:
        self.assertIn("0 findings of acme name faults/loop/k", self.run_on(FAULT.replace("faults/*", "x")).stderr)

    def test_a_route_needs_a_finding_only_for_a_fault_of_its_own(self) -> None:
        with open(self.results / "acme/baseline.csv", "a") as baseline:
            baseline.write("faults/loop/k@binary,Crash\nfaults/loop/k@link,Fail\n")
        notes = self.run_on(FAULT).stderr
        self.assertIn("0 findings of acme name faults/loop/k@link", notes)
        self.assertNotIn("@binary", notes)
        named = FAULT.replace('"faults/*"', '"faults/*", "faults/*@link"').replace("cases = 2", "cases = 3")
        self.assertEqual(self.run_on(named).stderr, "")

    def test_a_driver_on_another_processor_needs_findings_only_for_its_own_faults(self) -> None:
        with open(self.results / "findings/drivers.toml", "a") as drivers:
            drivers.write('[arm]\ntitle = "On ARM"\ntype = "GPU"\nlike = "acme"\n')
        (self.results / "arm").mkdir()
        (self.results / "arm/baseline.csv").write_text("math/sin.float,Fail\nmath/cos.float,Fail\n")
        notes = self.run_on(FAULT).stderr
        self.assertIn("0 findings of arm name math/cos.float", notes)
        self.assertNotIn("math/sin.float", notes)

    def test_bad_data_is_refused(self) -> None:
        for good, bad, complaint in (("cases = 2", "cases =", "line 16"),
                                     ("[[finding]]", "[finding]", "[[finding]]"),
                                     ('rule = "Operators"', "", "finding 1: `rule` is missing"),
                                     ("dataset", "datasets", "on acme: unknown key `datasets`"),
                                     ('"accuracy"', '"bad"', "must be one of crash, miscompile"),
                                     ('"fault"', '"warn"', "needs `arguable`"),
                                     ('"fault"', '"fault"\narguable = "Maybe."', "a fault has none"),
                                     ('"partly"', '"no"', "`cts_tests`"),
                                     ('["basic/if"]', "[]", "`cts_tests`"),
                                     ('["basic/if"]', "[1]", "a list of strings"),
                                     ('cts_gap = "It has scalars."', "", "`cts_gap`"),
                                     ("near-miss", "far-miss", "`symptoms` must be among"),
                                     ('signs.builtins = ["sin"]', "", "would match any kernel"),
                                     ('signs.symptoms = ["near-miss"]', "", "give `says` or `symptoms`"),
                                     ("on.acme", "on.other", "no driver 'other'"),
                                     ("cases = 2", "cases = true", "a whole number"),
                                     ("cases = 2", "", "at least the examples"),
                                     ('examples = ["math/sin.float"]', "", "`cases` needs `examples`"),
                                     ("0123456ab", "0123", "nine hexadecimal digits"),
                                     ("cases = 2", 'cases = 2\nreproducers = ["lost"]', "no reproducer 'lost'")):
            with self.subTest(good=good, bad=bad):
                done = self.run_on(FAULT.replace(good, bad))
                self.assertEqual(done.returncode, 2)
                self.assertIn("math.toml", done.stderr)
                self.assertIn(complaint, done.stderr)
                self.assertFalse(self.page.exists())
