"""lit's ShTest, with tests for generated cases and for datasets, and known faults from a baseline."""
import re
import shlex
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import lit.formats
import lit.Test


class SetupError(Exception):
    pass


def output_of(*command: str | Path) -> list[str]:
    try:
        done = subprocess.run(command, capture_output=True, text=True)
    except OSError as error:
        raise SetupError(f"{error}; run scripts/build, or give --param build=DIR") from error
    if done.returncode != 0:
        raise SetupError(done.stderr.strip())
    return done.stdout.splitlines()


def command_line(*words: str) -> str:
    """Quoted for lit's shell, with nothing that lit would take for a further substitution."""
    quoted = ("'" + word.replace("'", "'\"'\"'").replace("%", "%''") + "'" for word in words)
    return " ".join(quoted).replace("\\", "\\\\")


def known_faults(baseline: Path) -> set[str]:
    """The cases that a baseline lists with a fault. `check` reports any line that is malformed."""
    faults, listed = set(), set()
    for line in baseline.read_text("utf-8-sig", "replace").splitlines() if baseline.exists() else []:
        case, _, rest = (part.strip() for part in line.replace('"', "").partition("#")[0].partition(","))
        if case and case in listed:
            raise SetupError(f"{baseline}: {case} is listed twice")
        listed.add(case)
        if rest.partition(",")[0].strip().lower() in ("fail", "crash", "timeout", "expectedfail"):
            faults.add(unquote(case))
    return faults


@dataclass
class Setup:
    root: Path
    build: Path
    device: str
    driver: str
    features: list[str]
    baseline: Path
    known_faults: set[str]
    dataset: Path | None
    options: list[str]
    strict: bool

    @staticmethod
    def from_parameters(root: Path, parameters: dict[str, str]) -> "Setup":
        build = Path(parameters.get("build", root / "build")).resolve()
        choice = ["--device", parameters["device"]] if parameters.get("device") else []
        lines = output_of(build / "bin/clverdict", "devices", *choice)
        # The first device that matches: its name, then its indented fields.
        fields: dict[str, str] = {}
        for line in lines[1:]:
            name, _, value = line.strip().partition(": ")
            fields.setdefault(name, value)
        baseline = Path(parameters.get("baseline", root / "results"))
        dataset = Path(parameters["dataset"]).resolve() if "dataset" in parameters else None
        if "baseline" in parameters and not baseline.exists():
            raise SetupError(f"the baseline {baseline} does not exist")
        if baseline.is_dir():
            places = [baseline / own / name for own in (fields["driver"], ".")
                      for name in ("baseline.csv", "results.csv")]
            baseline = next(filter(Path.exists, places), places[0])
        if dataset and not dataset.is_dir():
            raise SetupError(f"the dataset {dataset} is not a folder")
        return Setup(root, build, lines[0], fields["driver"], fields["features"].split(), baseline.resolve(),
                     known_faults(baseline), dataset, shlex.split(parameters.get("options", "")),
                     "strict" in parameters)

    def check_command(self) -> str:
        # To lit, a known fault that passes is an XPASS, so `check` must not fail for it.
        baseline = ["--baseline", str(self.baseline), "--allow-improvements"] if self.baseline.exists() else []
        return command_line(str(self.build / "bin/clverdict"), "check", "--device", self.device, "--jobs", "1",
                            "--root", str(self.dataset or self.root / "corpus"), *baseline, *self.options,
                            *(["--strict"] if self.strict else []))


def write_if_changed(path: Path, text: str) -> None:
    if not path.exists() or path.read_text() != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


class CorpusFormat(lit.formats.ShTest):
    def __init__(self, setup: Setup) -> None:
        super().__init__()
        self.setup = setup

    def getTestsInDirectory(self, suite: Any, path: tuple[str, ...], lit_config: Any,
                            config: Any) -> Iterator[Any]:
        if path == ("corpus",):
            scripts = self.dataset_tests(self.setup.dataset) if self.setup.dataset else self.generated_tests()
            yield from self.written_out(suite, config, scripts)
        if not self.setup.dataset:
            yield from super().getTestsInDirectory(suite, path, lit_config, config)

    def written_out(self, suite: Any, config: Any, scripts: dict[str, str]) -> Iterator[Any]:
        folder = self.setup.build / "lit" / "sources"
        own_suite = lit.Test.TestSuite(suite.name, str(folder), suite.exec_root, suite.config)
        for name, script in scripts.items():
            write_if_changed(folder / name, script)
            yield lit.Test.Test(own_suite, tuple(name.split("/")), config)
        own_suite.test_times = None  # as lit does after discovery, for the suites that it knows

    def generated_tests(self) -> dict[str, str]:
        """One test for the cases `math/hypot.float`, `math/hypot.float2` and so on."""
        cases = defaultdict(list)
        for case in output_of(self.setup.build / "bin/clverdict", "run", "--list", *self.setup.options):
            if not (self.setup.root / "corpus" / (case.rpartition("/")[0] + ".cl")).exists():
                cases[case.partition(".")[0]].append(case)
        return {
            f"corpus/generated/{subject}.test":
            f"RUN: %check --filter '{subject}' --filter '{subject}.*' | FileCheck %s\n"
            + "".join(f"CHECK-DAG: {case}: {{{{pass|warn|skip|undetermined}}}}\n" for case in its_cases)
            for subject, its_cases in cases.items()
        }

    def dataset_tests(self, dataset: Path) -> dict[str, str]:
        script = ("RUN: %check %{kernel} | FileCheck %{script}\n"
                  "CHECK-NOT: {{^[^ ]+: (fail|build-error|crash|timeout)}}\n")
        return {f"dataset/{file.relative_to(dataset)}.test": script for file in sorted(dataset.rglob("*.cl"))}

    def execute(self, test: Any, lit_config: Any) -> Any:
        name = "/".join(test.path_in_suite[1:])
        is_written_out = name.endswith(".test")
        subject = name.removesuffix(".test").removesuffix(".cl")
        substitutions = []
        if self.setup.dataset:
            substitutions.append(("%{kernel}", command_line(str(self.setup.dataset / f"{subject}.cl"))))
            substitutions.append(("%{script}", command_line(test.getSourcePath())))
        elif is_written_out:
            subject = subject.removeprefix("generated/")
        result = lit.formats.ShTest(extra_substitutions=substitutions).execute(test, lit_config)

        # How `clverdict check` tells, on standard error, what no baseline excuses.
        remarks = re.findall(r"^clverdict: .*?(nothing was judged|new driver faults|new warnings|`error`)",
                             result.output, re.M)
        if remarks == ["nothing was judged"] and is_written_out:
            return lit.Test.Result(lit.Test.UNSUPPORTED, result.output)
        if not remarks and any(re.match(re.escape(subject) + "($|[/.])", case) for case in self.setup.known_faults):
            test.xfails = ["*"]
        return result
