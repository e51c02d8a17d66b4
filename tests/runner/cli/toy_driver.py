"""The source tree of a driver that `make` builds: the shim over Oclgrind, with a chosen fault."""
from pathlib import Path

from harness import OCLGRIND, SHIM

LIBRARY = "build/libdriver.so"
MAKEFILE = f"""all:
\tmkdir -p build
\tcc -shared -fPIC driver.c -o {LIBRARY}
"""
SOURCE = """#include <dlfcn.h>
#include <stdlib.h>
void *clGetExtensionFunctionAddress(const char *name) {{
  {statement};
  setenv("CLVERDICT_SHIM_DRIVER", "{driver}", 1);
  setenv("CLVERDICT_SHIM_FAULT", "{fault}", 1);
  setenv("CLVERDICT_SHIM_MATCH", "{match}", 1);
  void *(*forward)(const char *) = dlsym(dlopen("{shim}", RTLD_LAZY), "clGetExtensionFunctionAddress");
  return forward(name);
}}
"""


def write_driver(tree: Path, fault: str = "", match: str = "", statement: str = "") -> None:
    """`statement` is C that runs first, as the driver is loaded."""
    tree.mkdir(exist_ok=True)
    (tree / "Makefile").write_text(MAKEFILE)
    (tree / "driver.c").write_text(
        SOURCE.format(statement=statement, driver=OCLGRIND, fault=fault, match=match, shim=SHIM))
