"""The generated parts of the manual are current and work, and the manual's links lead somewhere."""
import re
import shutil
from pathlib import Path

from harness import CLVERDICT, ROOT, EndToEnd

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
COMPLETE = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _clverdict; echo "${COMPREPLY[*]}"'


def prose_of(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors_of(page: Path) -> set[str]:
    """As GitHub and GitLab make them from the headings."""
    headings = re.findall(r"^#+ (.+)$", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page: Path) -> list[tuple[Path, str]]:
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in found]


class Generated(EndToEnd):
    def test_the_committed_files_are_what_the_parser_gives(self) -> None:
        run = self.command(ROOT / "scripts/manual", "--clverdict", CLVERDICT, "--check")
        self.assertEqual((run.code, run.stderr), (0, ""))

    def test_a_stale_file_is_named_and_then_rewritten(self) -> None:
        for name in ("scripts/manual", "docs/commands.md", "packaging/clverdict.1"):
            (self.folder / name).parent.mkdir()
            shutil.copy(ROOT / name, self.folder / name)
        page = self.folder / "docs/commands.md"
        page.write_text(page.read_text().replace("--shard K/N", "--part K/N"))
        script: list[str | Path] = [self.folder / "scripts/manual", "--clverdict", CLVERDICT]
        run = self.command(*script, "--check")
        self.assertEqual((run.code, re.findall(r"(\S+) is out of date", run.stderr)),
                         (1, ["docs/commands.md", "packaging/completion.bash"]))
        self.assertEqual(self.command(*script).code, 0)
        self.assertEqual(page.read_text(), (ROOT / "docs/commands.md").read_text())

    def test_bash_completes_commands_and_their_own_options(self) -> None:
        for words, offered in ((["ex"], "explain"), (["run", "--sh"], "--shard"), (["check", "--sh"], ""),
                               (["run", "kern"], ""), (["run", "--build-options", "-"], "")):
            run = self.command("bash", "-c", COMPLETE, ROOT / "packaging/completion.bash", "clverdict", *words)
            self.assertEqual((run.stdout.strip(), run.stderr), (offered, ""), words)


class Links(EndToEnd):
    def test_each_link_leads_to_a_file_and_a_heading(self) -> None:
        broken = [f"{page.name}: {target.name}#{anchor}" for page in PAGES for target, anchor in links_of(page)
                  if not target.exists() or (anchor and anchor not in anchors_of(target))]
        self.assertEqual(broken, [])

    def test_the_index_lists_every_page(self) -> None:
        index = ROOT / "docs/README.md"
        self.assertEqual(set(ROOT.glob("docs/*.md")) - {target for target, _ in links_of(index)}, {index})
