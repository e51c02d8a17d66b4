"""No include runs against the layers, and the check would notice one."""
import subprocess
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]


def check(root: Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([ROOT / "scripts/layers", root], capture_output=True, text=True)


class Layers(unittest.TestCase):
    def allows(self, source: str, header: str) -> bool:
        with TemporaryDirectory() as folder:
            path = Path(folder, source)
            path.parent.mkdir(parents=True)
            path.write_text(f"#include {header}\n")
            return check(Path(folder)).returncode == 0

    def test_the_sources_keep_to_them(self) -> None:
        done = check(ROOT)
        self.assertEqual(done.returncode, 0, done.stdout)

    def test_an_include_may_point_upwards(self) -> None:
        self.assertTrue(self.allows("runner/session/a.cpp", '"runner/device/driver.h"'))
        self.assertTrue(self.allows("runner/tools/hunt/a.cpp", '"runner/tools/repro/repro.h"'))

    def test_any_other_is_found(self) -> None:
        for source, header in (("reference/machine/a.h", '"runner/base/text.h"'),
                               ("runner/store/a.cpp", '"runner/device/devices.h"'),
                               ("runner/store/a.cpp", '"../device/devices.h"'),
                               ("runner/store/a.cpp", "<runner/cli/options.h>"),
                               ("runner/tools/hunt/a.cpp", '"runner/tools/repro/reducer.h"'),
                               ("runner/tools/sweep/a.cpp", '"runner/device/driver.h"'),
                               ("runner/tools/sweep/a.cpp", '"runner/device/probes.h"'),
                               ("runner/judge/a.cpp", "<clang/AST/AST.h>"),
                               ("runner/new/a.cpp", "<vector>")):
            with self.subTest(source=source, header=header):
                self.assertFalse(self.allows(source, header))
