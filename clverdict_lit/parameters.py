"""What lit's parameters choose: the program, the device, the route and the baseline."""
import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

# The sources, or share/clverdict of an installed tree. Both have corpus/ and results/.
HOME = Path(__file__).resolve().parents[1]


class SetupError(Exception):
    pass


def output_of(*command: str | Path) -> list[str]:
    try:
        done = subprocess.run(command, capture_output=True, text=True)
    except OSError as error:
        raise SetupError(f"{error}; run scripts/build, or give --param build=DIR") from error
    if done.returncode != 0:
        raise SetupError(done.stderr.strip())
    return done.stdout.splitlines()


def program_and_work_folder(build: str | None) -> tuple[Path, Path]:
    installed = HOME / "clverdict_lit" / "clverdict"
    if build is None and installed.exists():
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        return installed.resolve(), cache.resolve() / "clverdict" / "lit"
    folder = Path(build or HOME / "build").resolve()
    return folder / "bin" / "clverdict", folder / "lit"


def baseline_of(driver: str, given: str | None) -> Path | None:
    place = Path(given or HOME / "results").resolve()
    if given and not place.exists():
        raise SetupError(f"the baseline {given} does not exist")
    files = [place / own / name for own in (driver, ".") for name in ("baseline.csv", "results.csv")]
    return next((file for file in [place, *files] if file.is_file()), None)


def flakes_beside(baseline: Path | None) -> Path | None:
    file = baseline and baseline.with_name("flakes.txt")
    return file if file and file.is_file() else None


def names_of(driver: str) -> set[str]:
    """`intel`, `intel-2026` and `intel-2026.22`."""
    return {driver[:end.start()] for end in re.finditer(r"[-.]|$", driver)}


@dataclass
class Setup:
    program: Path
    work_folder: Path
    launcher: list[str]
    device: str
    driver: str
    features: set[str]
    baseline: Path | None
    flakes: Path | None
    options: list[str]
    strict: bool
    route: str

    @staticmethod
    def from_parameters(parameters: dict[str, str]) -> "Setup":
        program, work_folder = program_and_work_folder(parameters.get("build"))
        launcher = [f"--{name}={parameters[name]}" for name in ("launcher", "worker") if name in parameters]
        choice = ["--device", parameters["device"]] if parameters.get("device") else []
        device, *lines = output_of(program, "devices", *choice, *launcher)
        # The first device that matches: its name, then its indented fields.
        fields: dict[str, str] = {}
        for line in lines:
            name, _, value = line.strip().partition(":")
            fields.setdefault(name, value.strip())
        driver = fields["driver"]
        if parameters.get("via", "source") not in ("source", "spirv", "binary", "link"):
            raise SetupError("--param via must be source, spirv, binary or link")
        baseline = baseline_of(driver, parameters.get("baseline"))
        try:
            options = shlex.split(parameters.get("options", ""))
        except ValueError as error:
            raise SetupError(f"--param options: {error}") from error
        return Setup(program, work_folder, launcher, device, driver, {*names_of(driver), *fields["features"].split()},
                     baseline, flakes_beside(baseline), options, "strict" in parameters, parameters.get("via", ""))

    def check_options(self) -> list[str]:
        # To lit, a known fault that passes is an XPASS, so `check` must not fail for it.
        baseline = ["--baseline", str(self.baseline), "--allow-improvements"] if self.baseline else []
        flakes = ["--flakes", str(self.flakes)] if self.flakes else []
        return [*self.launcher, "--device", self.device, "--jobs", "1", *baseline, *flakes, *self.options,
                *(["--strict"] if self.strict else []), *(["--via", self.route] if self.route else [])]
