"""lit's ShTest, with `%check`, and with a result that heeds the verdicts and the baseline."""
import copy
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import lit.formats
import lit.Test
import lit.TestRunner

from . import recorder
from .parameters import Setup
from .quoting import command_line, path_substitution
from .staging import stage

FAULTS = {"fail", "build-error", "crash", "timeout"}


class KernelFormat(lit.formats.ShTest):
    def __init__(self, setup: Setup) -> None:
        super().__init__()
        self.setup = setup
        self.programs = stage(setup.work_folder, recorder.links_for(setup.program))

    def id_folder(self, test: Any) -> Path:
        """Cases are named as `clverdict run` of this folder would name them."""
        return Path(test.suite.source_root)

    def unchecked_verdicts(self, test: Any) -> set[str]:
        """Not `invalid` or `undefined`: a test either expects those or is broken, and its own lines tell which."""
        return {"skip", "undetermined", "unsupported"}

    def substitutions(self, test: Any) -> list[tuple[str, str]]:
        source = Path(test.getSourcePath())
        folder = source.parent.resolve()
        scratch, stem = lit.TestRunner.getTempPaths(test)
        paths = {"%s": folder / source.name, "%S": folder, "%p": folder, "%t": stem + ".tmp", "%T": scratch}
        check = command_line(self.programs / "clverdict", "check", "--root", self.id_folder(test),
                             *self.setup.check_options())
        return [("%check", check), *(path_substitution(name, path) for name, path in paths.items())]

    def execute(self, test: Any, lit_config: Any) -> Any:
        with NamedTemporaryFile(prefix="clverdict-lit-") as log:
            config = test.config = copy.copy(test.config)
            config.environment = {**config.environment, recorder.LOG_VARIABLE: log.name,
                                  recorder.ROUTE_VARIABLE: self.setup.route}
            # After the suite's own, which may use these or start with the same letter.
            config.substitutions = [*config.substitutions, *self.substitutions(test)]
            result = super().execute(test, lit_config)
            if result.code in (lit.Test.PASS, lit.Test.FAIL):
                self.amend(result, test, recorder.read_log(Path(log.name)))
        return result

    def amend(self, result: Any, test: Any, checks: list[recorder.Check]) -> None:
        codes = {check.exit_code for check in checks}
        verdicts = {verdict for check in checks for verdict in check.verdicts.values()}
        # `check` exits 2 if it launched nothing, and 1 for whatever the baseline does not excuse.
        if verdicts and codes <= {0, 2} and verdicts <= self.unchecked_verdicts(test):
            result.code = lit.Test.UNSUPPORTED
        elif codes == {0}:
            # A test may have lists of its own, which say nothing about the driver.
            ours = [check for check in checks if str(self.setup.baseline) in check.command]
            # A flaky case may fail, and is not mended when it passes.
            known = {check.verdicts[case] for check in ours for case, listing in check.listings.items()
                     if listing == "baseline" or check.verdicts[case] in FAULTS}
            if known & FAULTS:
                result.code = lit.Test.FAIL
            is_mended = result.code is lit.Test.PASS and "pass" in known
            is_excused = result.code is lit.Test.FAIL and known - {"pass"}
            if is_mended or is_excused:
                test.xfails.append("*")
