"""scripts/figures counts what the runs say, and touches only its own table."""
import json
import subprocess
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
PAGE = "Before.\n\n<!-- scripts/figures corpus -->\n| old |\n\n<!-- scripts/figures routes -->\n\nAfter.\n"


class Figures(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(TemporaryDirectory()))
        self.page = self.folder / "figures.md"
        self.page.write_text(PAGE)
        self.source = self.make_run("source", {"a": "pass", "b": "pass", "c": "pass", "d": "crash", "e": "skip"})

    def make_run(self, name, verdicts):
        run = self.folder / name
        run.mkdir()
        (run / "run.json").write_text(json.dumps({"options": {"paths": []},
                                                  "devices": [{"device": "acme (X)", "driver": "acme"}]}))
        (run / "results.jsonl").write_text("".join(
            json.dumps({"case": case, "device": "acme (X)", "verdict": verdict}) + "\n"
            for case, verdict in verdicts.items()))
        return run

    def figures(self, *arguments):
        return subprocess.run([ROOT / "scripts/figures", *arguments, "--into", self.folder],
                              capture_output=True, text=True)

    def test_a_later_verdict_replaces_an_earlier_one(self) -> None:
        self.figures("corpus", self.source, self.make_run("again", {"c": "fail", "f": "pass", "a@link": "warn"}))
        self.assertEqual(self.page.read_text(), PAGE.replace("| old |\n", """\
| Driver | Cases | `pass` | Faults | `skip` |
|---|--:|--:|--:|--:|
| acme | 6 | 3 | 2 | 1 |
"""))

    def test_a_route_is_measured_on_what_passes_from_source(self) -> None:
        linked = self.make_run("link", {"a@link": "pass", "b@link": "timeout", "c@link": "skip", "d@link": "pass"})
        self.figures("routes", linked, self.source)
        self.assertIn("| acme, corpus, `link` | 3 | 1 | 1 | 66.7% |\n\nAfter.", self.page.read_text())
        self.assertIn("in a run from source", self.figures("routes", linked).stderr)

    def test_the_wrong_runs_leave_the_page_alone(self) -> None:
        for arguments, cause in ((("routes", self.source), "nothing for"), (("corpus", self.folder), "is not a run")):
            done = self.figures(*arguments)
            self.assertEqual((done.returncode, self.page.read_text()), (2, PAGE))
            self.assertIn(cause, done.stderr)
