"""lit's configuration for any folder of tests that use clverdict. docs/lit.md shows how to load it."""
import glob
import os
import sys

# An installed tree must stay as its package left it.
sys.dont_write_bytecode = True
sys.path.append(os.path.dirname(os.path.realpath(__file__)))
from clverdict_lit.kernel_format import KernelFormat  # noqa: E402
from clverdict_lit.parameters import Setup, SetupError  # noqa: E402

try:
    setup = Setup.from_parameters(lit_config.params)
    config.test_format = KernelFormat(setup)
except (SetupError, OSError) as error:
    lit_config.fatal(str(error))

config.suffixes = config.suffixes or {".cl", ".test"}
config.available_features.update(setup.features)
# Debian keeps FileCheck off the PATH.
llvm_tools = sorted(glob.glob("/usr/lib/llvm-*/bin"), reverse=True)
path = os.pathsep.join([str(config.test_format.programs), config.environment["PATH"], *llvm_tools])
# Drivers are chosen and set up through the environment, of which lit would pass on little.
config.environment = {**os.environ, "XDG_CACHE_HOME": str(setup.work_folder / "cache"), **config.environment,
                      "PATH": path}
