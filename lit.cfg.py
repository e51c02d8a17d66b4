"""lit's configuration for `lit corpus`. docs/commands.md lists the parameters."""
import glob
import os
import sys
from pathlib import Path

root = Path(__file__).resolve().parent
sys.path.insert(0, str(root / "tests" / "support" / "lit"))
from corpus_format import CorpusFormat, Setup, SetupError  # noqa: E402

try:
    setup = Setup.from_parameters(root, lit_config.params)
except SetupError as error:
    lit_config.fatal(str(error))

config.name = "clverdict"
config.suffixes = [".cl"]
config.excludes = [path.name for path in root.iterdir() if path.name != "corpus"]
config.test_format = CorpusFormat(setup)
config.test_exec_root = str(setup.build / "lit")
config.available_features.update([setup.driver, *setup.features])
# Debian keeps FileCheck off the PATH.
llvm_tools = sorted(glob.glob("/usr/lib/llvm-*/bin"), reverse=True)
# Drivers are chosen and set up through the environment.
config.environment = {**os.environ, "PATH": os.pathsep.join([os.environ["PATH"], *llvm_tools]),
                      "XDG_CACHE_HOME": str(setup.build / "lit" / "cache")}
config.substitutions.append(("%check", setup.check_command()))
