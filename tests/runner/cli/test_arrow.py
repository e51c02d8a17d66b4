"""Arrow and Parquet files, as Apache Arrow writes them."""
import gzip
import shutil
import subprocess
import unittest
from pathlib import Path

from dataset_files import CELLS, IDS, Cells, DatasetTest, numbered, tar
from harness import BUILD, CLVERDICT, ROOT, kernel


@unittest.skipUnless(CLVERDICT.with_name("clverdict-arrow").exists(), "built without Apache Arrow")
class WithArrow(DatasetTest):
    def save(self, name: str, layout: str, cells: Cells = CELLS, kind: str = "string", codec: str = "uncompressed",
             rows_per_batch: int = 2) -> Path:
        path = self.write(name, "")
        subprocess.run([str(BUILD / "tests" / "write_table"), str(path), layout, kind, codec, str(rows_per_batch)],
                       input="".join(f"{cell or ''}\0" for cell in cells).encode(), check=True)
        return path

    def test_each_gives_the_same_results(self) -> None:
        for name, layout in {"a.arrow": "stream", "b.arrow": "file", "c.parquet": "parquet"}.items():
            with self.subTest(layout):
                self.assert_same_results(self.save(name, layout))

    def test_types_and_codecs(self) -> None:
        for layout, kind, codec in [("stream", "large_string", "zstd"), ("stream", "dictionary", "uncompressed"),
                                    ("file", "binary", "lz4"), ("file", "string_view", "uncompressed"),
                                    ("parquet", "large_string", "snappy"), ("parquet", "dictionary", "zstd"),
                                    ("parquet", "binary", "gzip"), ("parquet", "string", "brotli"),
                                    ("parquet", "string", "lz4_raw")]:
            with self.subTest(f"{layout} {kind} {codec}"):
                self.assertEqual(self.listed(self.save("blob", layout, kind=kind, codec=codec)), IDS)

    def test_compressed_and_archived(self) -> None:
        data = self.save("a.parquet", "parquet").read_bytes()
        self.assert_same_ids({"b.parquet.gz": gzip.compress(data), "c.tar": tar({"data/train.parquet": data})})

    def test_a_folder_from_save_to_disk(self) -> None:
        self.write("dataset_dict.json", '{"splits": ["train"]}')
        self.write("train/dataset_info.json", '{"features": {"kernel_code": {"dtype": "string"}}}')
        self.write("train/state.json", '{"_data_files": [{"filename": "data-00000-of-00002.arrow"}]}')
        self.save("train/data-00000-of-00002.arrow", "stream", CELLS[:3])
        self.save("train/data-00001-of-00002.arrow", "stream", CELLS[3:])
        self.save("train/cache-0123.arrow", "stream", numbered(1))
        run = self.clverdict("run", "--list", self.kernels)
        self.assertEqual((run.stdout.split(), run.stderr), (IDS, ""))

    def test_the_wrong_column(self) -> None:
        for layout in ("stream", "parquet"):
            path = self.save("blob", layout)
            self.assert_refused(r"no column text \(it has id, kernel_code\)", path, "--column", "text")
            self.assert_refused("the column id does not hold text", path, "--column", "ID")

    def test_damage_costs_only_the_rows_that_it_touches(self) -> None:
        for name, layout, first in (("1.arrow", "stream", 0), ("2.arrow", "file", 2)):
            data = self.save(name, layout, numbered(2, first), rows_per_batch=1).read_bytes()
            self.write(name, data[:data.index(f"void k{first + 1}".encode())])
        self.write("3.arrow", self.save("3.arrow", "stream", [kernel("a")]).read_bytes()[:-8])
        data = self.save("4.parquet", "parquet", numbered(3, 4), rows_per_batch=1).read_bytes()
        self.write("4.parquet", data.replace(b"void k5", b"void kX", 1))
        self.write("5.parquet", data[:-20])
        self.save("6.parquet", "parquet", ["x" * ((16 << 20) + 1), kernel("b")])
        self.assert_lines(self.judge(self.kernels), 2,
                          "1.arrow:1 k0 pass", "1.arrow error .*truncated.*nothing after row 1",
                          "2.arrow:1 k2 pass", "2.arrow error .*truncated",
                          "3.arrow:1 a pass", "3.arrow error .*marker",
                          "4.parquet:1 k4 pass", "4.parquet:2 error row 2 .*corrupt", "4.parquet:3 k6 pass",
                          "5.parquet error .*truncated", "6.parquet:1 unsupported .*16 MiB", "6.parquet:2 b pass")


class WithoutArrow(DatasetTest):
    def test_the_message_says_what_to_install(self) -> None:
        alone = shutil.copy(CLVERDICT, self.folder)
        for worker in ("clverdict-driver", "clverdict-reference"):
            (self.folder / worker).symlink_to(CLVERDICT.with_name(worker))
        run = self.command(alone, "run", self.write("a.parquet", "PAR1\x15"), "--out", self.out)
        self.assertEqual(run.code, 2)
        self.assertRegex(run.stderr, "Apache Arrow.*micromamba or conda.*scripts/build")

    def test_a_failure_of_conda_does_not_stop_the_scripts(self) -> None:
        client = self.write("bin/micromamba", "#!/bin/sh\necho no network >&2\nexit 1\n")
        client.chmod(0o755)
        self.environment |= {"PATH": f"{client.parent}:{self.environment['PATH']}",
                             "CLVERDICT_ARROW": str(self.folder / "arrow")}
        run = self.command("bash", "-c", 'source "$1"; set_up_arrow; has_arrow || echo absent', "build",
                           ROOT / "scripts" / "common.sh")
        self.assertEqual((run.code, run.stdout), (0, "absent\n"))
        self.assertRegex(run.stderr, "no network\n.*going on without Apache Arrow")
