"""What a release wrote opens whole in every command that reads results."""
import json
import shutil

from harness import ROOT, EndToEnd, json_lines, kernel

RELEASED = ROOT / "tests/support/fixtures/format_1"
RUN, MERGED = RELEASED / "run", RELEASED / "merged"


class ReleasedFormats(EndToEnd):
    def setUp(self) -> None:
        super().setUp()
        self.use_shim("crash", match="doomed")

    def assert_keeps(self, old, new, name, apart_from=(), changed=()):
        old_lines, new_lines = json_lines(old / name), json_lines(new / name)
        self.assertGreater(len(old_lines), 0)
        self.assertEqual(len(new_lines), len(old_lines))
        for old_line, new_line in zip(old_lines, new_lines):
            if old_line["case"] in changed:
                continue
            fields = [field for field in old_line if field not in apart_from]
            self.assertEqual({field: new_line.get(field) for field in fields},
                             {field: old_line[field] for field in fields})

    def test_report_keeps_every_field(self) -> None:
        for folder in (RUN, MERGED):
            with self.subTest(folder.name):
                out = self.folder / folder.name
                self.assertEqual(self.clverdict("report", folder, "--out", out).code, 1)
                for name in ("results.jsonl", "details.jsonl", "cases.jsonl"):
                    self.assert_keeps(folder, out, name)
                for name in ("sources.txt", "results.csv", "failures.csv"):
                    self.assertEqual((out / name).read_text(), (folder / name).read_text())

    def test_report_finds_the_same_causes(self) -> None:
        self.clverdict("report", MERGED, "--out", self.out)
        lines = (MERGED / "report.md").read_text().partition("### Faults")[2].splitlines()
        rows = [line for line in lines if line.startswith("| 1 |")]
        self.assertEqual(len(rows), 11)
        for row in rows:
            self.assertIn(row, (self.out / "report.md").read_text())

    def test_diff_sees_each_case(self) -> None:
        self.assertEqual(self.clverdict("diff", RUN, RUN).code, 0)
        changed = self.clverdict("diff", RUN, MERGED, "--all")
        self.assertEqual(changed.code, 1)
        for result in json_lines(RUN / "results.jsonl") + json_lines(MERGED / "results.jsonl"):
            self.assertIn(result["case"], changed.stdout)

    def test_a_replay_gives_the_same_results(self) -> None:
        self.assertEqual(self.clverdict("run", "--replay", RUN, "--out", self.out).code, 1)
        native = ("undetermined/k",)  # it has a practical bound now
        self.assert_keeps(RUN, self.out, "results.jsonl", changed=native)
        self.assert_keeps(RUN, self.out, "cases.jsonl", apart_from=("seconds",), changed=native)
        self.assertEqual(self.clverdict("diff", RUN, self.out).code, 0)

    def test_a_replay_repeats_the_launches_of_each_kind_of_fault(self) -> None:
        run = self.clverdict("run", "--replay", MERGED, "--out", self.out)
        old = {result["case"]: result["verdict"] for result in json_lines(MERGED / "results.jsonl")}
        old["conversion/convert_char_sat.double"] = "warn"  # of a NaN
        # The others were the shim's doing.
        self.assert_run(run, 1, {case: "pass" if case.endswith("/k") else old[case] for case in old})
        hashes = {line["case"]: line["inputs_hash"] for line in self.read_cases()}
        for line in json_lines(MERGED / "cases.jsonl"):
            self.assertEqual(hashes[line["case"]], line.get("inputs_hash", hashes[line["case"]]))

    def test_the_baseline_and_the_folder_excuse_their_faults(self) -> None:
        for baseline in (RELEASED / "baseline.csv", RUN):
            with self.subTest(baseline.name):
                shutil.rmtree(self.out, ignore_errors=True)
                run = self.clverdict("run", "--replay", RUN, "--baseline", baseline, "--out", self.out)
                self.assertEqual(run.code, 0, run.stderr)
                self.assertEqual([line["case"] for line in self.read_cases() if line["status"] == "ExpectedFail"],
                                 ["crash/doomed", "wrong_arm/k"])

    def test_an_unfinished_run_is_resumed_unless_an_included_file_has_changed(self) -> None:
        self.clverdict("run", self.write("../now/a.cl", kernel()), "--out", "now/out")
        clang = json.loads((self.folder / "now/out/run.json").read_text())["clang_version"]
        shutil.copytree(RUN, self.out)
        # A run goes on only with the Clang that began it.
        described = json.loads((RUN / "run.json").read_text())
        (self.out / "run.json").write_text(json.dumps(described | {"clang_version": clang}))
        journal = (RUN / "journal.txt").read_text().splitlines(keepends=True)
        (self.out / "journal.txt").write_text("".join(journal[:3]))
        stored = (RUN / "sources.txt").read_bytes()
        for program in [line["program"] for line in json_lines(RUN / "cases.jsonl")[1:4]]:
            for path, piece in {program["path"]: program["source"], **program.get("includes", {})}.items():
                self.write(path.split("/")[-1], stored[piece["offset"]:][:piece["size"]].decode())
        self.write("binary.cl", "\0")
        (self.folder / "skips.txt").write_text("^left_out/\n")
        header = self.folder / "kernels/scale.h"
        text = header.read_text()
        resume = ("run", "kernels", "--skips", "skips.txt", "--resume", "--out", self.out)

        header.write_text(text + "\n")
        self.assertIn("have changed, at or before kernels/includes.cl", self.clverdict(*resume).stderr)
        header.write_text(text)
        resumed = self.clverdict(*resume)
        self.assertIn("Results kept: 3", resumed.stdout, resumed.stderr)
        self.assertEqual(resumed["invalid/k"]["verdict"], "invalid")

    def test_repro_shrinks_its_faults(self) -> None:
        for folder, case, verdict in ((RUN, "wrong_arm/k", "fail"), (RUN, "crash/doomed", "crash"),
                                      (MERGED, "common/sign.double", "fail")):
            with self.subTest(case):
                bug = self.folder / case
                shrunk = self.clverdict("repro", folder, case, "--out", bug, "--seconds", "10")
                self.assertEqual(shrunk.code, 0, shrunk.stderr)
                self.assertIn(f": {verdict}: ", self.clverdict("check", bug / "repro.cl").stdout)
