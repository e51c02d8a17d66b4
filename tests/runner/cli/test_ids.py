"""No two inputs share a case id, and only those that would share one get another."""
import hashlib
import json

from harness import EndToEnd, kernel

VARIANT = "// clverdict: variant v\n"


class Ids(EndToEnd):
    def listed(self, *arguments: str) -> list[str]:
        run = self.clverdict("run", "--list", self.kernels, *arguments)
        self.assertEqual(run.code, 0, run.stderr)
        return run.stdout.split()

    def test_a_kernel_and_a_file_without_one(self) -> None:
        self.write("a.cl", kernel("b") + kernel("c"))
        self.write("a/b.cl", "broken")
        self.write("a/c.cl", kernel())
        self.write("a/d.cl", "broken")
        self.assert_run(self.run_kernels(), 0,
                        {"a/b": "pass", "a/c": "pass", "a/b~2": "invalid", "a/c/k": "pass", "a/d": "invalid"})
        self.assertEqual(self.listed("--filter", "a/b~2"), ["a/b~2"])
        shards = self.listed("--shard", "1/2") + self.listed("--shard", "2/2")
        self.assertCountEqual(shards, self.listed())

    def test_variants_and_dots_in_names(self) -> None:
        self.write("a.cl", VARIANT + kernel("b"))
        self.write("a/b.v.cl", "broken")
        self.write("a/b.v~2.cl", "broken")
        self.write("x.cl", VARIANT + "broken")
        self.write("x.v.cl", "broken")
        self.assertEqual(self.listed(), ["a/b.v", "a/b.v~3", "a/b.v~2", "x.v", "x.v~2"])

    def test_a_filter_changes_no_id(self) -> None:
        later = self.write("../later/a.cl", kernel("b") + kernel("c"))
        self.write("a/b.cl", "broken")
        self.assertEqual(self.listed(str(later)), ["a/b", "a~2/b", "a~2/c"])
        self.assertEqual(self.listed(str(later), "--filter", "a~2/c"), ["a~2/c"])

    def test_a_row_and_a_file_named_by_its_hash(self) -> None:
        name = hashlib.sha256(kernel().encode()).hexdigest()[:16]
        self.write(f"{name}.cl", kernel())
        self.write("rows.jsonl", json.dumps({"kernel_code": kernel()}) + "\n")
        self.assertEqual(self.listed(), [f"{name}/k", f"{name}~2/k"])

    def test_generated_cases(self) -> None:
        for name in "one", "two":
            self.write(f"{name}.cltmpl", "%case own/k.v\n" + kernel("${kernel}") + "%end\n")
        self.write("own.cl", VARIANT + kernel())
        self.assertEqual(self.listed(), ["own/k.v", "own~2/k.v", "own/k.v~2"])
