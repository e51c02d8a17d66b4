"""An installed clverdict, its Debian package, and a build from a fresh clone."""
import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import BUILD, ROOT, EndToEnd, Run, kernel
from lit_harness import CHECK_PASSES, LIT, statuses_in, two_line_config

CACHE = dict(re.findall(r"^(\w+):\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.M))
CMAKE = CACHE["CMAKE_COMMAND"]
# What decides how a source is compiled: the clone must agree, or ccache would not know its objects.
COMPILER_SETTINGS = re.compile(r"CMAKE_(BUILD_TYPE|UNITY_BUILD|CXX_(COMPILER|COMPILER_LAUNCHER|FLAGS)|EXE_LINKER_FLAGS)"
                               r"|CLVERDICT_(WERROR|LLVM_VERSION)|LLVM_(DIR|ROOT|CONFIG_\d+)")
HAS_NAMESPACES = subprocess.run("unshare --map-root-user --mount --net true", shell=True,
                                capture_output=True).returncode == 0
HIDE = 'for folder in "$1" "$2"; do mount -t tmpfs none "$folder" || exit; done; shift 2; exec "$@"'


def files_in(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if not path.is_dir() or path.is_symlink()]


class Installed(EndToEnd):
    def succeed(self, *words: str | Path) -> str:
        run = self.command(*words)
        self.assertEqual(run.code, 0, run.stdout + run.stderr)
        return run.stdout

    def without_this_checkout(self) -> list[str | Path]:
        hidden = ["unshare", "--map-root-user", "--mount", "sh", "-c", HIDE, "sh", str(BUILD), str(ROOT)]
        return [*hidden] if HAS_NAMESPACES and not self.folder.is_relative_to(ROOT) else []

    def assert_runs_its_corpus(self, program: Path) -> None:
        shutil.rmtree(self.out, ignore_errors=True)
        alone = [*self.without_this_checkout(), program]
        run = self.command(*alone, "run", "--out", self.out, "--filter", "language/structs/*",
                           "--filter", "integer/abs.int4")
        self.assertEqual((run.code, set(run.verdicts.values())), (0, {"pass"}), run.stderr)
        self.assertEqual({case.partition("/")[0] for case in run.verdicts}, {"language", "integer"})
        self.assertIn("integer/abs.int4", (self.out / "junit.xml").read_text())
        self.assertTrue((self.out / "index.html").is_file())

    def assert_lit_works(self, home: Path) -> None:
        self.write("lit.cfg.py", two_line_config(home))
        self.write("own.cl", CHECK_PASSES + kernel())
        statuses = {"corpus/language/structs.cl": "PASS", "corpus/faults/restrict_helper.cl": "XFAIL",
                    "corpus/generated/integer/abs.test": "PASS"}
        before = files_in(home)
        output = self.succeed(*self.without_this_checkout(), *LIT, "--param=options=--quick", self.kernels,
                              *(home / name for name in statuses))
        self.assertEqual(statuses_in(output), {**statuses, "own.cl": "PASS"})
        self.assertCountEqual(files_in(home), before)

    def assert_is_whole(self, prefix: Path, data: str = "share") -> None:
        self.assertEqual(sorted(os.listdir(prefix / "bin")),
                         ["clverdict", "clverdict-bisect", "clverdict-corpus", "clverdict-slurm"])
        for folder in ("corpus", "results"):
            self.succeed("diff", "--recursive", ROOT / folder, prefix / data / "clverdict" / folder)
        for name in ("LICENSE", "README.md", "CHANGELOG.md", "docs/install.md", "results/findings.md"):
            self.assertTrue((prefix / data / "doc/clverdict" / name).is_file(), name)
        for path in files_in(prefix):
            self.assertTrue(path.resolve(strict=True).is_relative_to(prefix.resolve()), path)
        self.assert_runs_its_corpus(prefix / "bin/clverdict")
        self.assert_lit_works(prefix / data / "clverdict")
        self.assertEqual(len(list((prefix / data).glob("man/man1/clverdict.1*"))), 1)
        self.assertTrue((prefix / data / "bash-completion/completions/clverdict").is_file())
        self.assertIn("hypot(", self.succeed(*self.without_this_checkout(), prefix / "bin/clverdict-corpus", "source",
                                             "math/hypot.float4",
                                             prefix / data / "clverdict/corpus/templates/builtins.cltmpl"))
        run = self.command(prefix / "bin/clverdict", "record", "--out", "rec", "--",
                           BUILD / "tests/clverdict_application", "plain")
        self.assertIn("1 kernel and 1 launch", run.stderr)
        # The script has found the program if it is the program that complains.
        run = self.command(*self.without_this_checkout(), prefix / "bin/clverdict-bisect", "--icd", "x", "absent")
        self.assertRegex(run.stderr, "^clverdict: .*absent")


class FromThisBuild(Installed):
    def test_an_install_runs_after_a_move_and_through_a_link(self) -> None:
        # By component, which leaves the manifest of a real install alone.
        self.succeed("env", f"DESTDIR={self.folder}/staged", CMAKE, "--install", BUILD, "--prefix", "/opt/a prefix",
                     "--component", "core")
        prefix = (self.folder / "staged/opt/a prefix").rename(self.folder / "moved here")
        self.assert_is_whole(prefix, CACHE["CMAKE_INSTALL_DATADIR"] or "share")
        (self.folder / "link").symlink_to(prefix / "bin/clverdict")
        self.assert_runs_its_corpus(self.folder / "link")

    def test_lit_finds_a_new_template_and_does_not_pass_one_that_checks_nothing(self) -> None:
        prefix = self.folder / "it's 100%s"
        self.succeed(CMAKE, "--install", BUILD, "--prefix", prefix, "--component", "core")
        folder = prefix / (CACHE["CMAKE_INSTALL_DATADIR"] or "share") / "clverdict/corpus/added"
        folder.mkdir()
        (folder / "two.cltmpl").write_text(
            "%case added/idle.int\nkernel void ${kernel}(global int *out) {}\n%end\n"
            f"%case added/busy.int\n{kernel('${kernel}')}%end\n")
        self.assertEqual(statuses_in(self.succeed(*LIT, folder)), {
            "corpus/generated/added/idle.test": "UNSUPPORTED", "corpus/generated/added/busy.test": "PASS"})

    def test_the_arrow_reader_works_once_installed(self) -> None:
        if not (BUILD / "bin/clverdict-arrow").exists():
            self.skipTest("built without Apache Arrow")
        for component in ("core", "arrow"):
            self.succeed(CMAKE, "--install", BUILD, "--prefix", "relative", "--component", component)
        rows = self.folder / "rows.parquet"
        subprocess.run([str(BUILD / "tests/write_table"), str(rows), "parquet", "string", "zstd", "1"],
                       input=kernel() + "\0", text=True, check=True)
        run = self.command(*self.without_this_checkout(), "relative/bin/clverdict", "run", rows, "--out", self.out)
        self.assertEqual((run.code, list(run.verdicts.values())), (0, ["pass"]), run.stderr)

    def test_the_manual_lists_the_packages_that_the_build_script_installs(self) -> None:
        script = (ROOT / "scripts/common.sh").read_text().replace("\\\n", " ")
        (packages,) = re.findall(r"install_packages (g\+\+ .*)", script)
        packages += " " + self.succeed("bash", "-c", 'source "$0" && llvm_packages N', ROOT / "scripts/llvm.sh")
        listed = " ".join(re.findall(r"`(.+?)`", (ROOT / "docs/install.md").read_text())).split()
        self.assertEqual(set(packages.split()).difference(listed), {"ccache"})

    def test_the_debian_package_runs_and_depends_on_all_that_it_loads(self) -> None:
        if not all(map(shutil.which, ("dpkg-shlibdeps", "file", "apt-get"))):
            self.skipTest("a Debian package needs dpkg-dev and file")
        self.succeed(CACHE["CMAKE_CPACK_COMMAND"], "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("clverdict_*.deb")
        self.succeed("dpkg-deb", "--extract", package, "root")
        self.assertEqual(os.listdir(self.folder / "root"), ["usr"])
        self.assert_is_whole(self.folder / "root/usr")

        depends = set(re.findall(r"(?:^|[,|] )([\w.+-]+)", self.succeed("dpkg-deb", "--field", package, "Depends")))
        self.assertIn("python3", depends)
        programs = sorted((self.folder / "root/usr").glob("lib*/clverdict/clverdict*"))
        self.assertEqual([path.name for path in programs],
                         ["clverdict", "clverdict-benchmark.so", "clverdict-corpus", "clverdict-driver",
                          "clverdict-reference"])
        dynamic = self.succeed("readelf", "--dynamic", *programs)
        libraries = set(re.findall(r"Shared library: \[(.+)\]", dynamic))
        self.assertIn("libOpenCL.so.1", libraries)
        found = self.succeed("dpkg-query", "--search", *(f"*/{library}" for library in libraries))
        owners = re.findall(r"^([\w.+-]+)\S*: .*/(.+)$", found, re.M)
        # A package may be depended on by a name that it provides.
        names = {owner: self.succeed("dpkg-query", "--show", "--showformat=${Package} ${Provides}", owner)
                 for owner, _ in owners}
        self.assertEqual({library for owner, library in owners if depends & set(re.split("[ ,]", names[owner]))},
                         libraries)
        self.assertEqual(re.findall(r"path: \[(.*)\]", dynamic), [])
        if shutil.which("lintian"):
            self.succeed("lintian", "--fail-on", "error", package)


class Configuring(EndToEnd):
    """The modules of cmake/, each in a small project of its own."""

    def configure(self, module: str, body: str, *options: str) -> Run:
        self.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.25)\nproject(small CXX)\n"
                                     f'include("{ROOT}/cmake/{module}.cmake")\n{body}')
        return self.command(CMAKE, "-S", self.kernels, "-B", self.out, "-G", CACHE["CMAKE_GENERATOR"], *options)

    def add_llvm(self, major: int, with_clang: bool = True) -> Path:
        files = {
            "lib/cmake/llvm/LLVMConfigVersion.cmake": f"set(PACKAGE_VERSION {major}.1.0)",
            "lib/cmake/llvm/LLVMConfig.cmake":
                f"set(LLVM_VERSION_MAJOR {major})\nset(LLVM_LIBRARY_DIRS ${{CMAKE_CURRENT_LIST_DIR}}/../..)",
            "lib/libLLVM.so": ""}
        if with_clang:
            files |= dict.fromkeys(["lib/libclang-cpp.so", f"lib/clang/{major}/include/opencl-c-base.h",
                                    "include/clang/Frontend/CompilerInstance.h"], "")
        for name, text in files.items():
            self.write(f"llvm-{major}/{name}", text)
        return self.kernels / f"llvm-{major}"

    def test_the_newest_complete_llvm_is_chosen_unless_the_user_names_one(self) -> None:
        prefixes = {major: self.add_llvm(major, with_clang=major != 101) for major in (15, 98, 100, 101, 99)}

        def choose(*options: str) -> str:
            return self.configure("Llvm", 'message("chose ${LLVM_VERSION_MAJOR}")', *options).stderr

        self.assertEqual(choose("-DCMAKE_PREFIX_PATH=" + ";".join(map(str, prefixes.values()))), "chose 100\n")
        self.assertEqual(choose("-DCLVERDICT_LLVM_VERSION=98"), "chose 98\n")
        self.assertEqual(choose("-DCLVERDICT_LLVM_VERSION=", f"-DLLVM_ROOT={prefixes[99]}"), "chose 99\n")
        self.assertEqual(choose(f"-DLLVM_DIR={prefixes[98]}/lib/cmake/llvm"), "chose 98\n")
        self.assertEqual(choose(), "chose 98\n")
        self.assertRegex(choose("-DLLVM_DIR=", f"-DLLVM_ROOT={prefixes[15]}"), "LLVM 15 in .* is too old")
        self.assertRegex(choose(f"-DLLVM_ROOT={prefixes[101]}"), "LLVM 101 in .* lacks Clang's C")


class FromAClone(Installed):
    def published(self) -> str:
        """The URL of a repository that holds the sources as they are now, committed or not."""
        self.environment = {name: value for name, value in self.environment.items() if not name.startswith("GIT_")}
        tracked = self.command("git", "-C", ROOT, "ls-files", "-z").stdout.split("\0")[:-1]
        names = [name for name in tracked if (ROOT / name).exists()] or ["."]
        self.environment["GIT_CONFIG_GLOBAL"] = os.devnull
        self.succeed("git", "init", "--bare", "published")
        git = ["git", "-C", str(ROOT), f"--git-dir={self.folder}/published", "--work-tree=."]
        self.succeed(*git, "add", "--", *names)
        self.succeed(*git, "-c", "user.name=test", "-c", "user.email=", "commit", "--message", "Publish")
        return (self.folder / "published").as_uri()

    def test_plain_cmake_builds_offline_and_the_sources_can_then_go(self) -> None:
        shares_objects = Path(os.environ.get("CCACHE_BASEDIR", "/")).resolve() == ROOT
        if not (shares_objects and CACHE.get("CMAKE_CXX_COMPILER_LAUNCHER")):
            self.skipTest("only under scripts/test does ccache spare it a second compilation of everything")
        clone = self.folder.resolve() / "clone"
        build, prefix = clone / "build", self.folder / "prefix"
        self.succeed("git", "clone", self.published(), clone)
        self.environment["CCACHE_BASEDIR"] = str(clone)
        # It would follow the harness's XDG_CACHE_HOME.
        self.environment["CCACHE_DIR"] = subprocess.getoutput("ccache --get-config cache_dir")
        offline = ["unshare", "--map-root-user", "--net"] if HAS_NAMESPACES else []
        settings = [f"-D{name}={value}" for name, value in CACHE.items() if COMPILER_SETTINGS.fullmatch(name)]
        configure = [*offline, CMAKE, "-S", str(clone), "-B", str(build), "-G", CACHE["CMAKE_GENERATOR"], *settings]

        run = self.command(*configure, "-DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON")
        self.assertEqual(run.code, 0, run.stderr)
        self.assertIn("The tests are left out", run.stderr)
        self.succeed(*configure, "-DBUILD_TESTING=OFF", f"-DCMAKE_INSTALL_PREFIX={prefix}",
                     "-DCMAKE_INSTALL_LIBEXECDIR=lib/private", f"-DCMAKE_INSTALL_DATAROOTDIR={prefix}/data")
        self.succeed(*offline, CMAKE, "--build", build, "--parallel", "2")
        self.succeed(*offline, CMAKE, "--install", build)
        self.assertEqual(self.succeed("git", "-C", clone, "status", "--porcelain"), "")
        manifest = (build / "install_manifest.txt").read_text().splitlines()
        self.assertCountEqual(map(Path, manifest), files_in(prefix))

        kept = build.rename(self.folder / "kept build")
        shutil.rmtree(clone)
        self.assert_runs_its_corpus(kept / "bin/clverdict")
        shutil.rmtree(kept)
        self.assert_is_whole(prefix, "data")
        # Debugging information may name the sources.
        if CACHE["CMAKE_BUILD_TYPE"] == "Release" and "-g" not in CACHE["CMAKE_CXX_FLAGS"]:
            baked = [path for path in files_in(prefix) if path.is_file() and bytes(clone) in path.read_bytes()]
            self.assertEqual(baked, [])
