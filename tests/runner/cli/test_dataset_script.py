"""scripts/dataset."""
import hashlib

from harness import ROOT, EndToEnd


class DatasetScript(EndToEnd):
    def test_kernels_are_restored_and_verified(self) -> None:
        original = "kernel void k(global int *a) { a[(1 + 2)] = 0; }\n"
        hooked = ('//{"a":0}\nint hook(int argId, int id) {\n  return id;\n}\n'
                  + original.replace("[(1 + 2)]", "[hook(0, (1 + 2))]"))
        name = hashlib.sha256(original.encode()).hexdigest() + ".cl"
        self.write(f"github-crawled-kernels-modified/{name}", hooked)
        for digit in "0123456789abcdef":
            self.write(f"github-crawled-kernels-modified/{digit * 64}.cl", hooked)
        git = ["git", "-C", str(self.kernels), "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        for step in ["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "kernels"]:
            self.assertEqual(self.command(*git, *step).code, 0)

        for number, source in enumerate([str(self.kernels), self.kernels.as_uri()]):
            out = self.folder / str(number)
            run = self.command(ROOT / "scripts/dataset", out, "--from", source, "--revision", "HEAD",
                               "--digits", name[0])
            self.assertRegex(run.stdout, "^1 kernels restored .* 1 left out", run.stderr)
            self.assertEqual((out / name).read_text(), original)
        run = self.command(ROOT / "scripts/dataset", self.folder / "all", "--from", self.kernels, "--revision", "HEAD")
        self.assertRegex(run.stdout, "^1 kernels restored .* 16 left out", run.stderr)
        run = self.command(ROOT / "scripts/dataset", self.out, "--from", self.kernels)
        self.assertNotEqual(run.code, 0)
        self.assertIn("--from needs a copy of", run.stderr)
