"""docs/tutorial.md, followed from top to bottom, prints what the page shows.

A C block is saved under the name that the sentence before it ends with. In a console block, `...` stands for any text
within a line, or on a line of its own for any lines.
"""
import re

from harness import CLVERDICT, POCL, ROOT, EndToEnd

BLOCK = re.compile(r"`(?P<name>[\w/.]+)`:\n\n```c\n(?P<source>.*?)^```|^```console\n(?P<session>.*?)^```", re.M | re.S)


def steps_of(session: str) -> list[tuple[str, str]]:
    return re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.M)


def pattern_of(shown: str) -> str:
    def of_line(line: str) -> str:
        # The width of a table follows the processor's name.
        words = (".*".join(map(re.escape, word.split("..."))) for word in line.split())
        return r"(?:.*\n)*?" if line.strip() == "..." else " *" + " +".join(words) + r"\n"

    return r"\A" + "".join(map(of_line, shown.splitlines())) + r"\Z"


class Tutorial(EndToEnd):
    def test_each_command_prints_what_is_shown(self) -> None:
        self.show_drivers(POCL)
        if self.driver_name() != "pocl-3.1":
            self.skipTest("the tutorial shows a fault of PoCL 3.1")
        self.environment["PATH"] = f"{CLVERDICT.parent}:{self.environment['PATH']}"
        printed, code = "", 0
        for block in BLOCK.finditer((ROOT / "docs/tutorial.md").read_text()):
            if block["name"]:
                (self.folder / block["name"]).write_text(block["source"])
            for line, shown in steps_of(block["session"] or ""):
                run = self.command("bash", "-c", f"exec 2>&1; (exit {code}); {line}")
                self.assertRegex(run.stdout, pattern_of(shown), f"\n$ {line}\n{run.stdout}")
                printed, code = printed + run.stdout, run.code
        self.assertTrue((self.folder / "bug/repro.c").is_file())

        # The README shows the same fault.
        (session,) = re.findall(r"^```console\n(.*?)^```", (ROOT / "README.md").read_text(), re.M | re.S)
        ((_, shown),) = steps_of(session)
        self.assertRegex(printed, pattern_of(f"...\n{shown}...\n"))
