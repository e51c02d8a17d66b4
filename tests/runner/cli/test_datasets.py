"""Datasets in text formats, archives and folders."""
import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile
import zlib
from pathlib import Path

from dataset_files import AWKWARD, CELLS, IDS, DatasetTest, hash_of, jsonl, numbered, records, row_of, table, tar, zstd
from harness import CLVERDICT, kernel

MIB = 1 << 20
LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12345\n"


class Formats(DatasetTest):
    def test_each_gives_the_same_results(self) -> None:
        files: dict[str, str | bytes] = {
            "rows.jsonl": jsonl(), "rows.json": json.dumps(records(CELLS), indent=2), "rows.csv": table(),
            "rows.tsv": table(delimiter="\t"),
            "rows.tar.zst": zstd(tar({"d/rows.csv.gz": gzip.compress(table().encode())}))}
        for name, content in files.items():
            with self.subTest(name):
                self.assert_same_results(self.write(name, content))

    def test_shapes_of_json(self) -> None:
        rows = records(CELLS)
        shapes = {
            "records": rows,
            "columns": {"id": {str(i): i for i in range(len(CELLS))}, "kernel_code": dict(enumerate(CELLS))},
            "index": dict(enumerate(rows)),
            "split": {"columns": list(rows[0]), "index": list(range(2000)),
                      "data": [list(row.values()) for row in rows]},
            "table": {"schema": {"fields": [{"name": "kernel_code", "type": "string"}]}, "data": rows},
            "lists": {"id": list(range(2000)), "kernel_code": CELLS},
            "splits": {"features": {"kernel_code": {"dtype": "string"}}, "train": rows[:2], "test": rows[2:]},
            "viewer": {"features": [{"name": "kernel_code"}], "rows": [{"row_idx": 0, "row": row} for row in rows]}}
        self.assert_same_ids({f"{name}{indent}.json": json.dumps(shape, indent=indent)
                              for name, shape in shapes.items() for indent in (None, 0)})
        self.assert_same_ids({"lines.json": jsonl(), "array.jsonl": json.dumps(rows),
                              "batches.json": json.dumps(rows[:3]) + "\n" + json.dumps(rows[3:])})

    def test_ways_of_saving_text(self) -> None:
        lines = jsonl().decode()
        first, rest = table(CELLS[:2]), table(CELLS[2:])
        self.assert_same_ids({
            "mark.csv": "\ufeff" + table(), "crlf.csv": table().replace("\n", "\r\n"),
            "cr.csv": table().replace("\n", "\r"), "utf16.tsv": table(delimiter="\t").encode("utf-16"),
            "semicolons.csv": "sep=;\n" + table(delimiter=";"), "bars.csv": table(delimiter="|"),
            "quoted.csv": table(quoting=csv.QUOTE_ALL), "case.csv": table().replace("kernel_code", " Kernel Code"),
            "title.csv": 'The 5" kernels,,\n\n' + table() + ",,\n\n", "joined.csv": f"{first}\n,,\n\ufeff{rest}",
            "mark.jsonl": "\ufeff" + lines.replace("\n", "\r\n\r\n"),
            "case.jsonl": lines.replace("kernel_c", "KERNEL_C"),
            "utf16.json": ("\ufeff" + json.dumps(records(CELLS), ensure_ascii=False)).encode("utf-16-be"),
            "no-extension": table()})
        self.assertEqual(self.listed(self.write("wide.cl", AWKWARD.encode("utf-16"))), ["wide/b"])
        old_mac = f"// clverdict: variant v -DV\n{kernel()}".replace("\n", "\r")
        self.assertEqual(self.listed(self.write("cr.cl", old_mac)), ["cr/k.v"])
        padded = self.write("padded.csv", "id, kernel_code\n1, kernel void k() {}\n")
        self.assertEqual(self.listed(padded), [hash_of("kernel void k() {}") + "/k"])
        self.assert_refused("UTF-16 without a byte-order mark", self.write("bare.csv", table().encode("utf-16-le")))

    def test_a_title_that_is_the_columns_name(self) -> None:
        self.assert_same_ids({"bare.csv": "Kernel code\n\n" + table(), "sheet.csv": "Kernel Code,,\n,,\n" + table()})
        source = "kernel void k() {}\n// a,kernel_code,b\n"
        self.assertEqual(self.listed(self.write("one.csv", f'kernel_code\n"{source}"\n')), [hash_of(source) + "/k"])

    def test_compression(self) -> None:
        start, end = jsonl()[:100], jsonl()[100:]
        self.assert_same_ids({"a.jsonl.gz": gzip.compress(start) + gzip.compress(end),
                              "a.jsonl.zst": zstd(start) + zstd(end), "a.jsonl.xz": lzma.compress(jsonl()),
                              "a.jsonl.bz2": bz2.compress(jsonl()), "blob": gzip.compress(jsonl())})

    def test_a_pipe(self) -> None:
        path = self.write("rows.gz", gzip.compress(table().encode()))
        run = self.command("bash", "-c", 'cat "$1" | "$0" run --list /dev/stdin', CLVERDICT, path)
        self.assertEqual(run.stdout.split(), IDS, run.stderr)

    def test_another_column(self) -> None:
        for name, content in {"a.csv": table(), "a.jsonl": jsonl().decode()}.items():
            path = self.write(name, content.replace("kernel_code", "text"))
            self.assert_refused("no column kernel_code .*id, ?text.*--column", path)
            self.assertEqual(self.listed(path, "--column", "text"), IDS)
        self.assert_refused("more than one column", self.write("b.csv", "kernel_code,kernel_code\na,b\n"))

    def test_a_sample(self) -> None:
        cells = numbered(200)
        paths = self.write("a.jsonl", jsonl(cells)), self.write("a.csv", table(cells))
        lowest = sorted(cells, key=lambda cell: hash_of(f"7 {hash_of(cell)}"))[:3]
        expected = [f"{hash_of(cell)}/k{number}" for number, cell in enumerate(cells) if cell in lowest]
        self.assertEqual(self.listed(paths[0], "--sample", "3", "--seed", "7"), expected)
        self.assertNotEqual(self.listed(paths[0], "--sample", "3"), expected)
        run = self.judge(paths[1], "--sample", "3", "--seed", "7")
        self.assert_run(run, 0, dict.fromkeys(expected, "pass"))
        self.assertEqual([cells[row_of(result) - 1] for result in run.results], sorted(lowest, key=cells.index))
        self.assertEqual(self.listed(self.write("few.jsonl", jsonl()), "--sample", "100"), IDS)

    def test_a_sample_draws_on_each_shard(self) -> None:
        shards: dict[str, bytes | Path] = {f"{n}.jsonl": jsonl(numbered(21_000, 100_000 * n)) for n in (1, 2)}
        cases = self.listed(self.write("shards.tar", tar(shards)), "--sample", "20")
        self.assertEqual({int(case.partition("/k")[2]) // 10_000 for case in cases}, {10, 20})

    def test_a_sample_of_a_dataset_with_no_end(self) -> None:
        rows = """awk 'BEGIN { while (1) printf "{\\"kernel_code\\": \\"kernel void k%d() {}\\"}\\n", n++ }'"""
        run = self.command("bash", "-c", rows + ' | "$0" run --list --sample 4 /dev/stdin', CLVERDICT)
        self.assertEqual((run.code, len(run.stdout.split())), (0, 4), run.stderr)


class Damage(DatasetTest):
    def test_bad_rows_are_named_and_the_rest_go_on(self) -> None:
        a, b, c, d = (json.dumps({"kernel_code": cell}) for cell in numbered(4))
        self.write("1.jsonl", f'My kernels\n{a}\n[1]\n\n{{"code": 1}}\n{{"kernel_code": 5}}\n{b}\n{c[:30]}\n')
        self.write("2.json", f'[\n{c},\n{{"kernel_code": "no end}},\n{{"kernel_code": "\\x"}},\n7,\n{d}\n]')
        self.write("3.csv", f'id,kernel_code\n1,"no\nend\n2,"{kernel("f")}"\n3\n4,a,b\n5,"a "b" c"\n'
                            f'6,"{kernel("g")}"')
        self.write("4.json", "\n".join(json.dumps(row, indent=1) for row in ({"id": 1}, {"kernel_code": kernel()})))
        self.assert_lines(
            self.judge(self.kernels), 0,
            "1.jsonl:1 invalid row 1 is not JSON", "1.jsonl:2 k0 pass", "1.jsonl:3 invalid row 3 is not a JSON object",
            "1.jsonl:5 invalid row 5 has no kernel_code", "1.jsonl:6 invalid row 6 .* not text", "1.jsonl:7 k1 pass",
            "1.jsonl:8 invalid row 8 .*truncated",
            "2.json:1 k2 pass", "2.json:2 invalid row 2 is not JSON", "2.json:3 invalid row 3 .*escape",
            "2.json:4 invalid row 4 is not a JSON object", "2.json:5 k3 pass",
            r"3.csv:1 invalid row 1 \(line 2\) lacks a closing quote", "3.csv:2 f pass",
            r"3.csv:3 invalid row 3 \(line 9\) has 1 cell", "3.csv:4 invalid .* 3 cells",
            "3.csv:5 invalid .* not doubled",
            "3.csv:6 g pass", "4.json:1 invalid row 1 has no", "4.json:2 k pass")

    def test_a_cut_in_plain_text_is_an_error(self) -> None:
        self.write("1.jsonl", jsonl(numbered(2))[:-40])
        self.write("2.csv", table(numbered(2, 2))[:-40])
        self.write("3.csv", 'id,kernel_code\n1,"open\n2,kernel void swallowed() {}\n')
        self.write("4.jsonl", jsonl([kernel()]) + b"{whole but bad}")
        self.assert_lines(
            self.judge(self.kernels), 2,
            "1.jsonl:1 k0 pass", "1.jsonl:2 invalid row 2 .*truncated", "1.jsonl error .*truncated.* after row 2",
            "2.csv:1 k2 pass", "2.csv:2 invalid row 2 .*truncated", "2.csv error .*truncated",
            "3.csv:1 invalid", "3.csv error .*never closed", "4.jsonl:1 k pass", "4.jsonl:2 invalid")

    def test_the_rows_before_damage_are_kept(self) -> None:
        def rows(first: int) -> bytes:
            return jsonl(numbered(2, first))

        packer = zlib.compressobj(wbits=31)
        self.write("1.jsonl.gz", packer.compress(rows(0)[:-20]) + packer.flush(zlib.Z_SYNC_FLUSH))
        self.write("2.jsonl.zst", zstd(jsonl([kernel("z")])) + zstd(rows(2))[:-9])
        self.write("3.jsonl.gz", gzip.compress(jsonl([kernel("y")]))[:-8] + bytes(8))
        self.write("4.json", json.dumps(records(numbered(2, 4)))[:-40])
        self.write("5.tar", tar({"a.cl": kernel().encode(), "b.cl": kernel().encode()})[:1024 + 512 + 20])
        self.write("6.tar", tar({"a.cl": kernel().encode(), "b.cl": kernel().encode()})[:1024])
        self.assert_lines(
            self.judge(self.kernels), 2,
            "1.jsonl.gz:1 k0 pass", "1.jsonl.gz error the gzip data is truncated; nothing after row 1",
            "2.jsonl.zst:1 z pass", "2.jsonl.zst error the zstd data is truncated",
            "3.jsonl.gz:1 y pass", "3.jsonl.gz error the gzip data is corrupt",
            "4.json:1 k4 pass", "4.json error the JSON is truncated",
            "5.tar/a.cl k pass", "5.tar/b.cl error .*truncated", "6.tar/a.cl k pass", "6.tar error .*truncated")
        self.assertIn("truncated", self.clverdict("run", "--list", self.kernels / "4.json", "--filter", "*/k4").stderr)

    def test_large_cells_and_oversized_ones(self) -> None:
        def cells(name: str) -> list[str]:
            return [f"/*{'x' * 3 * MIB}*/{kernel(name)}", "x" * (16 * MIB + 1), kernel(name)]

        self.write("1.csv", table(cells("a")))
        self.write("2.jsonl", jsonl(cells("b")))
        self.assert_lines(self.judge(self.kernels), 0,
                          "1.csv:1 a pass", "1.csv:2 unsupported row 2 .*16 MiB", "1.csv:3 a pass",
                          "2.jsonl:1 b pass", "2.jsonl:2 unsupported row 2 .*16 MiB", "2.jsonl:3 b pass")

    def test_bombs_are_refused_in_bounded_memory(self) -> None:
        def bomb(start: bytes, block: bytes) -> bytes:
            return zstd(start) + zstd(block * (8 * MIB // len(block))) * 2000

        self.write("1.jsonl.zst", bomb(jsonl([kernel("a")]) + b'{"kernel_code": "', b"x"))
        self.write("2.csv.zst", bomb(table([kernel("b")]).encode() + b'2,"', b"x"))
        self.write("3.cl.zst", bomb(b"", b" "))
        self.write("4.tar.zst", bomb(tar({"a.cl": kernel().encode()}), b"\0"))
        self.assert_lines(self.judge(self.kernels), 2,
                          "1.jsonl.zst:1 a pass", "1.jsonl.zst error a row has no end within the limit of 256 MiB",
                          "2.csv.zst:1 b pass", "2.csv.zst error a row has no end", "3.cl.zst unsupported .*16 MiB",
                          "4.tar.zst/a.cl k pass", "4.tar.zst error the file expands beyond the limit")
        self.assertLess(self.peak_memory("run", "--list", self.kernels / "1.jsonl.zst"), 200 * MIB)


class Folders(DatasetTest):
    def test_archives_of_kernels_with_their_headers(self) -> None:
        members = {"src/caf\u00e9.cl": ('#include "../inc/n.h"\n' + kernel(value="in[i] * N")).encode(),
                   "inc/n.h": b"#define N 3\n", "src/plain.cl": kernel().encode(), "README": b"text"}
        zipped = io.BytesIO()
        with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        for name, content in {"k.tgz": gzip.compress(tar({**members})), "k.zip": zipped.getvalue()}.items():
            run = self.judge(self.write(name, content))
            self.assert_run(run, 0, {"src/caf%C3%A9/k": "pass", "src/plain/k": "pass"})
            self.assertEqual(run["src/plain/k"]["file"], f"{self.kernels}/{name}/src/plain.cl")
        replay = self.clverdict("check", "--replay", self.out)
        self.assertEqual((replay.code, replay.stdout.count(": pass")), (0, 2), replay.stdout)

    def test_no_member_is_written_outside(self) -> None:
        outside = self.folder / "outside"
        outside.mkdir()
        source = kernel().encode()
        path = self.write("a.tar", tar({"../../outside/up.cl": source, f"{outside}/absolute.cl": source,
                                        "door": outside,
                                        "door/through.cl": source, "near.cl": Path("door/through.cl"),
                                        "far.cl": self.write("mine.cl", source)}))
        self.assert_lines(self.judge(path), 2, "a.tar/door/through.cl k pass", "a.tar/near.cl k pass",
                          "a.tar/.*/absolute.cl k pass", "a.tar/.*up.cl error .*leads out",
                          "a.tar/far.cl error .*no file")
        self.assertEqual(list(outside.iterdir()), [])

    def test_the_hubs_cache(self) -> None:
        files: dict[str, bytes | Path] = {
            "refs/main": b"new", "blobs/1a": jsonl(CELLS[:2]), "blobs/2b": gzip.compress(table(CELLS[2:]).encode()),
            "blobs/3c": jsonl(numbered(1)), "blobs/4d": b'{"features": {"kernel_code": {"dtype": "string"}}}',
            "snapshots/new/README.md": b"# Kernels", "snapshots/new/.gitattributes": b"*.gz filter=lfs",
            "snapshots/new/data/0.jsonl": Path("../../../blobs/1a"),
            "snapshots/new/data/1.csv.gz": Path("../../../blobs/2b"),
            "snapshots/new/dataset_info.json": Path("../../blobs/4d"), "snapshots/new/scores.csv": b"id,score\n1,2\n",
            "snapshots/new/loop": Path(".."), "snapshots/old/0.jsonl": Path("../../blobs/3c")}
        for name, content in files.items():
            path = self.write("hub/" + name, b"" if isinstance(content, Path) else content)
            if isinstance(content, Path):
                path.unlink()
                path.symlink_to(content)
        for path in (self.kernels / "hub", self.kernels / "hub/snapshots/new", self.write("hub.tar", tar(files))):
            run = self.clverdict("run", "--list", path)
            self.assertEqual(run.stdout.split(), IDS, run.stderr)
            self.assertRegex(run.stderr, "passed over .*scores.csv: .*no column kernel_code")
            self.assertNotIn("dataset_info", run.stderr)

    def test_a_missing_shard_is_named(self) -> None:
        names = ["train-00000-of-00003-1f", "train-00002-of-00003-e7", "test-00001-of-00002", "test-00002-of-00002"]
        for name, cell in zip(names, numbered(4)):
            self.write(f"data/{name}.jsonl", jsonl([cell]))
        run = self.clverdict("run", "--list", self.kernels)
        self.assertEqual((run.code, len(run.stdout.split()), run.stderr.count("missing")), (0, 4, 1), run.stderr)
        self.assertIn("data/train-00001-of-00003: it is missing; the folder has 2 of the 3 shards", run.stderr)

    def test_a_link_to_a_folder_elsewhere(self) -> None:
        self.write("elsewhere/rows.jsonl", jsonl())
        self.write("clone/README.md", "").with_name("data").symlink_to("../elsewhere")
        self.assertEqual(self.listed(self.kernels / "clone"), IDS)

    def test_git_lfs_pointers(self) -> None:
        self.write("config.json", '{"name": "kernels"}')
        self.write("data/0.parquet", LFS_POINTER)
        self.assert_refused("0.parquet: .*Git LFS pointer.*git lfs pull", self.kernels)
        self.write("data/1.jsonl", jsonl([kernel()]))
        self.assert_lines(self.judge(self.kernels), 2, "data/0.parquet error .*git lfs pull", "data/1.jsonl:1 k pass")
