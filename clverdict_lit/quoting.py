"""Text in lit's substitutions, which are regular expressions that yield shell commands."""
import re
from pathlib import Path

# Looks ahead: where all the quotes that follow are paired, none is open.
OUTSIDE_QUOTES = r"""(?=(?:[^'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")*$)"""


def quoted(word: str) -> str:
    if re.fullmatch(r"[\w@+=:,./-]+", word):
        return word
    # The empty quotes keep lit from taking what follows a % for a further substitution.
    return "'" + word.replace("'", "'\"'\"'").replace("%", "%''") + "'"


def command_line(*words: str | Path) -> str:
    return " ".join(quoted(str(word)) for word in words).replace("\\", "\\\\")


def path_substitution(name: str, path: str | Path) -> tuple[str, str]:
    """lit pastes a path as it is, which is right only where the test has put quotes around it."""
    return re.escape(name) + OUTSIDE_QUOTES, command_line(path)
