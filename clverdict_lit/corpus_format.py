"""The tests of the corpus or of a dataset, most of which have no file of their own.

lit takes a name only if there is such a file under the suite's source root. So that root is a staged folder, with links
to the corpus's folders, and with a script for each generated subject or each file or
recorded program of the dataset.
"""
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import lit.Test

from .kernel_format import KernelFormat
from .parameters import HOME, Setup, SetupError, output_of
from .quoting import path_substitution
from .staging import stage

CORPUS = HOME / "corpus"


class Entry(NamedTuple):
    name: str
    origin: str  # the folder that it comes from, which selects it too
    script: str | None = None


def corpus_entries(setup: Setup) -> Iterator[Entry]:
    """Each .cl file, and one test for the cases `math/hypot.float`, `math/hypot.float2` and so on."""
    for file in sorted(CORPUS.rglob("*.cl")):
        yield Entry(str(file.relative_to(HOME)), "corpus")
    subjects = defaultdict(list)
    for case in output_of(setup.program, "run", "--list", *setup.options):
        if not (CORPUS / (case.rpartition("/")[0] + ".cl")).exists():
            subjects[case.partition(".")[0]].append(case)
    for subject, cases in subjects.items():
        section = subject.partition("/")[0]
        yield Entry(f"corpus/generated/{subject}.test",
                    f"corpus/{section if (CORPUS / section).is_dir() else 'templates'}",
                    f"RUN: %check --filter '{subject}' --filter '{subject}.*' | FileCheck %s\n"
                    + "".join(f"CHECK-DAG: {case}: {{{{pass|warn|skip|undetermined}}}}\n" for case in cases))


def dataset_entries(setup: Setup, dataset: Path) -> Iterator[Entry]:
    if not dataset.is_dir():
        raise SetupError(f"the dataset {dataset} is not a folder")
    for file in sorted(dataset.rglob("*.cl")):
        yield Entry(f"dataset/{file.relative_to(dataset)}.test", "corpus", "RUN: %check %{kernel}\n")
    for recording in sorted(file.parent for file in dataset.rglob("recording.json")):
        cases = output_of(setup.program, "run", "--list", recording)
        for program in sorted({case.partition("/")[0] for case in cases}):
            yield Entry(f"dataset/{(recording / program).relative_to(dataset)}.test", "corpus",
                        f"RUN: %check %{{folder}} --filter '*{program}' --filter '*{program}/*'\n")


def is_written_out(test: Any) -> bool:
    return PurePath(*test.path_in_suite).suffix == ".test"


class CorpusFormat(KernelFormat):
    def __init__(self, setup: Setup, dataset: str | None) -> None:
        super().__init__(setup)
        self.dataset = None if dataset is None else Path(dataset).resolve()
        entries = list(dataset_entries(setup, self.dataset) if self.dataset else corpus_entries(setup))
        self.origins = {entry.name: entry.origin for entry in entries}
        files: dict[str, str | Path] = {f"corpus/{path.name}": path for path in CORPUS.iterdir()}
        files.update({entry.name: entry.script for entry in entries if entry.script})
        self.source_root = stage(setup.work_folder, files)

    def folder_names(self) -> set[str]:
        """For `config.excludes`: a folder yields all the tests below it, so lit must not descend as well."""
        return {part for name, origin in self.origins.items() for part in name.split("/")[:-1] + origin.split("/")}

    def getTestsInDirectory(self, suite: Any, path: tuple[str, ...], lit_config: Any, config: Any) -> Iterator[Any]:
        folder = "".join(part + "/" for part in path)
        for name, origin in self.origins.items():
            if name.startswith(folder) or (origin + "/").startswith(folder):
                yield lit.Test.Test(suite, tuple(name.split("/")), config)

    def id_folder(self, test: Any) -> Path:
        return self.dataset or CORPUS

    def unchecked_verdicts(self, test: Any) -> set[str]:
        return super().unchecked_verdicts(test) | ({"invalid", "undefined"} if is_written_out(test) else set())

    def substitutions(self, test: Any) -> list[tuple[str, str]]:
        if not self.dataset:
            return super().substitutions(test)
        kernel = self.dataset.joinpath(*test.path_in_suite[1:]).with_suffix("")
        return [*super().substitutions(test), path_substitution("%{kernel}", kernel),
                path_substitution("%{folder}", kernel.parent)]
