"""The runner's memory does not grow with a dataset."""
import json

from dataset_files import DatasetTest
from harness import kernel


def source_of(row: int) -> str:
    """A driver would need an hour for 100,000 builds. A mistaken directive spares the build and nothing else:
    the row is still read, remembered, queued, recorded, counted and put on the page, under a reason of its own.
    """
    mistake = "" if row % 5000 == 0 else f"// clverdict: mistake{row}\n"
    return f"{mistake}// {row} {'x' * 400}\n{kernel()}"


class Memory(DatasetTest):
    def peak_for(self, rows: int) -> int:
        path = self.write(f"{rows}.jsonl", "".join(json.dumps({"kernel_code": source_of(row)}) + "\n"
                                                   for row in range(rows)))
        out = self.folder / f"out{rows}"
        peak = self.peak_memory("run", path, "--out", out, "--jobs", "2")
        results = (out / "results.jsonl").read_text().splitlines()
        self.assertEqual((len(results), sum('"pass"' in line for line in results)), (rows, rows // 5000))
        self.assertTrue((out / "index.html").exists())
        return peak

    def test_ten_times_the_rows_take_less_than_twice_the_memory(self) -> None:
        small, large = self.peak_for(10_000), self.peak_for(100_000)
        print(f"peak memory: {small >> 10} KiB for 10,000 rows, {large >> 10} KiB for 100,000")
        self.assertLess(large, 2 * small)
