"""`record` keeps what an application launches, and changes nothing that the application can see."""
import json
import shutil
import signal
import stat
import struct
import subprocess
from pathlib import Path

from harness import BUILD, CLVERDICT, OCLGRIND, POCL, EndToEnd

APPLICATION = BUILD / "tests/clverdict_application"


def counting(first, count=64):
    return list(range(first, first + count))


class Recording(EndToEnd):
    def setUp(self) -> None:
        super().setUp()
        self.rec = self.folder / "rec"

    def record(self, *scenes, options=(), through=(), code=0):
        run = self.clverdict("record", "--out", self.rec, *options, "--", *through, APPLICATION, *scenes)
        self.assertEqual(run.code, code, run.stderr)
        return run

    def record_unchanged(self, *scenes):
        plain, recorded = self.command(APPLICATION, *scenes), self.record(*scenes)
        self.assertEqual(plain.code, 0, plain.stderr)
        self.assertCountEqual(recorded.stdout.splitlines(), plain.stdout.splitlines())
        return recorded

    def folder_of(self, kernel):
        (folder,) = self.rec.glob(f"programs/*/{kernel}")
        return folder

    def program(self, kernel):
        return json.loads((self.folder_of(kernel).parent / "program.json").read_text())

    def launches(self, kernel):
        launches = [json.loads(file.read_text()) for file in self.folder_of(kernel).glob("launch-*.json")]
        return sorted(launches, key=lambda launch: launch["time"])

    def omissions(self, kernel):
        return json.loads((self.folder_of(kernel) / "kernel.json").read_text())["omissions"]

    def text(self, name):
        return (self.rec / "data" / name).read_text()

    def words(self, launch, argument):
        """What the argument shows of its memory."""
        view = launch["arguments"][argument]
        data = (self.rec / "data" / launch["memory"][view["memory"]]["data"]).read_bytes()
        return [word for (word,) in struct.iter_unpack("=I", data[view.get("offset", 0):][:view.get("size")])]


class Arguments(Recording):
    def test_a_launch_is_kept_with_its_memory_from_before_it(self) -> None:
        run = self.record_unchanged("plain", "aliases")
        (launch,) = self.launches("scale")
        self.assertEqual((launch["global"], launch["local"], launch["offset"]), ([64], None, [0]))
        self.assertEqual(launch["arguments"], [{"memory": 0}, {"memory": 1}, {"value": "07000000"}])
        self.assertEqual((self.words(launch, 0), self.words(launch, 1)), (counting(1), [0] * 64))
        (aliased,) = self.launches("in_place")
        self.assertEqual(aliased["arguments"][:2], [{"memory": 0}, {"memory": 0}])
        self.assertEqual(aliased["memory"], launch["memory"][:1])
        self.assertIn("2 programs, 2 kernels and 2 launches", run.stderr)
        self.assertEqual(self.program("scale")["platform"], "Oclgrind")

    def test_sub_buffers_keep_their_overlap_and_alignment_and_no_more_of_their_parent(self) -> None:
        self.record_unchanged("sub-buffers")
        (launch,) = self.launches("parts")
        self.assertEqual(launch["arguments"], [{"memory": 0, "offset": 1024, "size": 2048},
                                               {"memory": 0, "offset": 2048, "size": 2048},
                                               {"memory": 1, "offset": 0, "size": 256}])
        self.assertEqual([memory["size"] for memory in launch["memory"]], [4096, 256])
        self.assertEqual([self.words(launch, i) for i in range(3)],
                         [counting(2304, 512), counting(2560, 512), counting(5120)])

    def test_null_and_local_arguments_and_an_offset(self) -> None:
        self.record_unchanged("null-and-local")
        (launch,) = self.launches("reverse")
        self.assertEqual((launch["local"], launch["offset"]), ([16], [32]))
        self.assertEqual(launch["arguments"][1:], [{"value": "00" * 8}, {"local": 64}, {"value": "0200000005000000"}])

    def test_images_samplers_and_memory_that_the_host_may_not_read(self) -> None:
        self.record_unchanged("images", "hidden")
        for kernel in ("sample", "hidden_image"):
            (launch,) = self.launches(kernel)
            self.assertEqual(launch["memory"][0]["image"],
                             {"kind": "image2d", "channel_order": 0x10B5, "channel_type": 0x10DA, "size": [8, 4, 1]})
            self.assertEqual(self.words(launch, 0), [texel * 0x101 for texel in counting(0x1000, 32)])
            self.assertEqual(launch["arguments"][1], {"sampler": 0x12})
        self.assertEqual(self.words(self.launches("hidden")[0], 0), counting(100))

    def test_shared_virtual_memory_is_kept_unless_it_holds_a_pointer(self) -> None:
        self.show_drivers(POCL)
        run = self.record_unchanged("svm")
        (launch,) = self.launches("shared")
        self.assertEqual([(view["memory"], view["offset"]) for view in launch["arguments"][:2]], [(0, 1024), (0, 2048)])
        self.assertEqual(self.words(launch, 0), counting(1280, 768))
        self.assertEqual(self.launches("linked_list"), [])
        self.assertIn("launches left out of linked_list: its memory holds pointers", run.stderr)

    def test_a_kernel_with_no_launch_kept_is_there_with_the_reason(self) -> None:
        run = self.record("unknown-format", "refused", "large", options=["--max-size", "1"])
        for kernel, reason in {"paint": "format", "refused": "refused", "huge": "256 MiB", "large": "limit"}.items():
            self.assertEqual(self.launches(kernel), [])
            (omission,) = self.omissions(kernel)
            self.assertIn(reason, omission)
            self.assertIn(f"{kernel}: {omission}", run.stderr)
        self.assertEqual(len(self.launches("small")), 1)


class Programs(Recording):
    def test_included_files_are_kept_and_the_id_rests_on_their_text_alone(self) -> None:
        self.record_unchanged("includes")
        (unit,) = self.program("included")["units"]
        self.assertEqual({Path(file["name"]).name: self.text(file["data"]).split()[-1] for file in unit["includes"]},
                         {"outer.h": '"last.h"', "factor.h": "5", "computed.h": "11", "last.h": "0xfff"})
        self.assertEqual(unit["directory"], str(self.folder.resolve()))
        self.record("includes")
        # Baselines hold this id, so it must be the same in every release.
        self.assertEqual(self.folder_of("included").parent.name, "c36bc61c0fa6cf3c")
        self.environment["APPLICATION_FACTOR"] = "6"
        self.record("includes")
        self.assertEqual(len(list(self.rec.glob("programs/*/included"))), 2)

    def test_a_linked_program_has_its_units_and_their_headers(self) -> None:
        self.record_unchanged("link")
        caller, callee = self.program("linked")["units"]
        self.assertEqual([(file["name"], self.text(file["data"])) for file in caller["headers"]],
                         [("twice.h", "uint twice(uint x);\n")])
        self.assertEqual((callee["options"], self.text(callee["source"])),
                         ("-DTWO=2", "uint twice(uint x) { return x * TWO; }\n"))
        self.assertEqual(len(list(self.rec.glob("programs/*"))), 1)

    def test_each_build_that_succeeds_is_a_program(self) -> None:
        self.record_unchanged("rebuild")
        programs = [json.loads(file.read_text()) for file in self.rec.glob("programs/*/program.json")]
        self.assertCountEqual([program["units"][0]["options"] for program in programs if program["built"]],
                              ["-DFACTOR=2", "-DFACTOR=3"])
        self.assertEqual(len(list(self.rec.glob("programs/*/rebuilt/launch-*"))), 2)

    def test_a_program_whose_build_crashes_is_kept_and_named(self) -> None:
        self.use_shim("crash-build")
        run = self.clverdict("record", "--out", self.rec, "--", APPLICATION, "plain")
        (program,) = self.rec.glob("programs/*")
        self.assertIn(f"still building them at the end: {program.name}", run.stderr)
        self.assertEqual(self.clverdict("run", self.rec, "--out", self.out).verdicts,
                         {f"{program.name}/scale": "crash"})
        self.show_drivers(OCLGRIND)
        self.record("plain")
        self.assertTrue(self.program("scale")["built"])

    def test_a_program_is_still_known_when_only_its_kernel_holds_it(self) -> None:
        self.record_unchanged("program-from-kernel")
        self.assertEqual(len(self.launches("second")), 1)

    def test_a_binary_is_known_from_an_earlier_recording(self) -> None:
        self.record("binary")
        first = self.program("cached")
        shutil.rmtree(self.rec)
        self.assertIn("from the cache", self.record("binary").stderr)
        self.assertEqual((self.program("cached"), len(self.launches("cached"))), (first, 1))
        self.assertEqual(stat.S_IMODE((self.cache / "clverdict/binaries").stat().st_mode), 0o700)

    def test_an_unknown_binary_is_named_and_is_refused_only_on_request(self) -> None:
        expected = self.command(APPLICATION, "binary").stdout
        run = self.record("binary")
        self.assertRegex(run.stderr, "(?s)from the cache.*nothing was recorded.*cached: .*--refuse-binaries")
        run = self.record("binary", options=["--refuse-binaries"])
        self.assertEqual((run.stdout, len(self.launches("cached"))), (expected, 1))
        self.assertIn("refused 1 binary", run.stderr)
        run = self.command(APPLICATION, "binary")
        self.assertEqual((run.stdout, run.stderr), (expected, "from the cache\n"))


class Choice(Recording):
    def test_late_launches_that_differ_displace_blank_and_similar_ones(self) -> None:
        self.record_unchanged("variety")
        launches = self.launches("varied")
        self.assertEqual([(launch["global"], len(launch["memory"]), launch["blank"]) for launch in launches],
                         [([64], 2, False), ([32], 2, False), ([64], 1, False)])
        used = {memory["data"] for launch in launches for memory in launch["memory"]}
        self.assertEqual({file.name for file in (self.rec / "data").iterdir()},
                         used | {self.program("varied")["units"][0]["source"]})

    def test_a_single_launch_is_not_a_blank_one(self) -> None:
        self.record("variety", options=["--launches", "1"])
        (launch,) = self.launches("varied")
        self.assertEqual(self.words(launch, 0), counting(1))

    def test_equal_launches_are_kept_once_even_across_runs(self) -> None:
        self.show_drivers(POCL)
        for _ in range(2):
            self.assertIn("this run made 20000 launches", self.record("many").stderr)
            # Only the first finds its output empty.
            self.assertEqual([any(self.words(launch, 1)) for launch in self.launches("repeated")], [False, True])


class Order(Recording):
    def test_threads_contexts_and_children_share_a_recording(self) -> None:
        self.show_drivers(POCL)
        run = self.record_unchanged("children", "threads")
        self.assertEqual([len(self.launches(kernel)) for kernel in ("forked", "scale", "threaded")], [1, 1, 3])
        self.assertIn("this run made 202 launches", run.stderr)

    def test_memory_is_read_once_the_launch_can_start(self) -> None:
        for driver in (OCLGRIND, POCL):
            self.show_drivers(driver)
            shutil.rmtree(self.rec, ignore_errors=True)
            self.record_unchanged("user-event", "out-of-order")
            for kernel in ("gated", "unordered"):
                with self.subTest(driver=driver, kernel=kernel):
                    self.assertEqual([self.words(launch, 0) for launch in self.launches(kernel)],
                                     [counting(500), [word * 3 + 7 for word in counting(500)]])

    def test_a_launch_that_never_starts_does_not_hold_up_the_end(self) -> None:
        self.show_drivers(POCL)
        self.record("abandoned")
        self.assertEqual(self.omissions("abandoned"), ["the application ended before the launch started"])

    def test_a_crash_names_the_launch_and_a_second_run_keeps_it(self) -> None:
        self.show_drivers(POCL)
        run = self.record("crash", code=-signal.SIGSEGV)
        self.assertRegex(run.stderr, "(?s)SIGSEGV.*launch 10 of wild .* not in the recording.*--keep wild:10\n")
        self.assertEqual(len(self.launches("wild")), 3)
        run = self.record("crash", options=["--keep", "wild:10", "--keep", "absent:1"], code=-signal.SIGSEGV)
        self.assertRegex(run.stderr, "launch 10 of wild .* is in the recording")
        self.assertIn("launch 1 of absent was asked for, but not kept", run.stderr)
        self.assertEqual(self.launches("wild")[3]["arguments"][1], {"value": struct.pack("=Q", 1 << 58).hex()})


class Loaders(Recording):
    def test_a_users_own_layer_still_works(self) -> None:
        self.environment["OPENCL_LAYERS"] = str(BUILD / "tests/libclverdict_users_layer.so")
        self.assertEqual(self.record("plain").stdout.count("the user's layer saw a launch"), 1)
        self.assertEqual(len(self.launches("scale")), 1)

    def test_a_loader_that_opens_us_as_a_driver_records_once_with_layers_or_without(self) -> None:
        # The shim changes its driver's table too. ocl-icd ignores OCL_ICD_FILENAMES, so the script obeys for it.
        self.use_shim("chatter")
        for layers in ("", "unset OPENCL_LAYERS;"):
            with self.subTest(layers):
                shutil.rmtree(self.rec, ignore_errors=True)
                script = f'{layers} echo "$OCL_ICD_FILENAMES" > "$OCL_ICD_VENDORS/ours.icd"; exec "$@"'
                run = self.record("plain", "images", through=["sh", "-c", script, "sh"])
                self.assertEqual(run.stdout.count("shim: not from the kernel"), 2)
                self.assertRegex(run.stderr, "2 kernels and 2 launches.* this run made 2 launches")
                self.assertEqual(self.words(self.launches("scale")[0], 0), counting(1))


class Command(Recording):
    def test_words_streams_and_the_exit_code_pass_through(self) -> None:
        words = ["[a,b]", "", "--help", "--", "run", "--out="]
        done = subprocess.run([CLVERDICT, "record", "-o", self.rec, "--", "sh", "-c",
                               'cat; printf "<%s>" "$@"; echo own >&2; exit 42', "sh", *words],
                              input="typed", env=self.environment, capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stdout), (42, "typed" + "".join(f"<{word}>" for word in words)))
        self.assertRegex(done.stderr, "^own\nclverdict: nothing was recorded: .*did not use OpenCL.*\n$")
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_the_application_inherits_ignored_signals_and_closed_streams(self) -> None:
        caller = ["sh", "-c", 'trap "" PIPE HUP; exec "$@" <&-', "sh"]
        probe = ["sh", "-c", "grep -E 'Sig(Ign|Blk)' /proc/self/status; test -e /proc/self/fd/0; echo $?"]
        self.assertEqual(self.command(*caller, CLVERDICT, "record", "-o", self.rec, "--", *probe).stdout,
                         self.command(*caller, *probe).stdout)

    def test_a_signal_reaches_the_application_which_decides_the_end(self) -> None:
        script = 'trap "exit 7" TERM; echo ready; while :; do sleep 0.02; done'
        with subprocess.Popen([CLVERDICT, "record", "-o", self.rec, "--", "sh", "-c", script], env=self.environment,
                              stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as record:
            record.stdout.readline()
            record.terminate()
            self.assertEqual(record.wait(), 7)

    def test_a_recording_is_private_and_does_not_name_its_own_folder(self) -> None:
        self.rec.mkdir(mode=0o755)
        self.record("binary")
        for path in [self.rec, *self.rec.rglob("*")]:
            self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o700 if path.is_dir() else 0o600, path)
            self.assertFalse(path.is_file() and bytes(self.rec) in path.read_bytes(), path)

    def test_the_application_goes_on_when_the_recording_cannot_be_written(self) -> None:
        run = self.record("plain", through=["sh", "-c", 'touch rec/programs; exec "$@"', "sh"])
        self.assertEqual(run.stdout, self.command(APPLICATION, "plain").stdout)
        self.assertRegex(run.stderr, "not usable: .*rec/programs")

    def test_what_cannot_be_done_is_refused_before_the_application_starts(self) -> None:
        self.write("notes.txt", "mine")
        for words, message in [(["-o", self.kernels, "--", "touch", "ran"], "neither empty nor a recording"),
                               (["-o", self.rec, "--", "./absent"], "cannot run ./absent"),
                               (["-o", self.rec, "touch", "ran"], "after `--`"),
                               (["-o", self.rec, "--keep", "blur", "--", "touch", "ran"], "blur:12")]:
            run = self.clverdict("record", *words)
            self.assertEqual((run.code, (self.folder / "ran").exists()), (2, False))
            self.assertIn(message, run.stderr)
