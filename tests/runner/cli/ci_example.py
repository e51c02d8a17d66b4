"""A driver's repository, in which to follow an example of docs/ci.md."""
import json
import re
import subprocess
from typing import Any

from harness import CLVERDICT, ROOT, EndToEnd
from toy_driver import write_driver

# Debian's own Python, since another may not see python3-yaml.
YAML_TO_JSON = ["/usr/bin/python3", "-c", "import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)"]
FAULTY_CASE = "integer/clz.uint"


class CiExample(EndToEnd):
    def setUp(self) -> None:
        super().setUp()
        self.repository, self.artifacts = self.folder / "repository", self.folder / "artifacts"
        self.artifacts.mkdir()
        write_driver(self.repository, fault="corrupt", match="clz(")
        (self.repository / "ci").mkdir()
        for name in ("baseline.csv", "skips.txt", "flakes.txt"):
            (self.repository / "ci" / name).touch()

    def load_example(self, heading: str, variables: str) -> Any:
        """The YAML under this heading. The variables under its key `variables` join the environment."""
        (text,) = re.findall(rf"^## {heading}\n\n```yaml\n(.*?)^```", (ROOT / "docs/ci.md").read_text(), re.M | re.S)
        example = json.loads(subprocess.check_output(YAML_TO_JSON, input=text, text=True))
        self.environment.update(example[variables], PATH=f"{CLVERDICT.parent}:{self.environment['PATH']}")
        # Few of the cases that the example chooses.
        self.environment["CASES"] = f"--filter {FAULTY_CASE} --filter integer/abs.int*"
        return example
