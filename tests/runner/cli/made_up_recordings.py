"""Writes recordings as runner/store/recording/fields.h describes them, so that a test can choose every byte."""
import hashlib
import json
import struct
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Files = dict[str, str]


def ints(*numbers: int) -> bytes:
    return struct.pack(f"<{len(numbers)}i", *numbers)


def value(number: int) -> Json:
    return {"value": ints(number).hex()}


def memory(index: int, offset: int | None = None, size: int | None = None) -> Json:
    return {"memory": index} if offset is None else {"memory": index, "offset": offset, "size": size}


class Recording:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "data").mkdir(parents=True)
        (folder / "recording.json").write_text(json.dumps({"format": "clverdict-recording", "version": 1}))
        self.launches = 0

    def keep(self, data: str | bytes) -> str:
        data = data.encode() if isinstance(data, str) else data
        name = hashlib.sha256(data).hexdigest()[:16]
        (self.folder / "data" / name).write_bytes(data)
        return name

    def unit(self, source: str, options: str = "", includes: Files | None = None, headers: Files | None = None) -> Json:
        def listed(files: Files | None) -> list[Json]:
            return [{"name": name, "data": self.keep(text)} for name, text in (files or {}).items()]
        return {"source": self.keep(source), "options": options, "directory": "/application",
                "includes": listed(includes), "headers": listed(headers)}

    def program(self, *parts: str | Json, platform: str = "Oclgrind", version: str = "Oclgrind 21.10") -> str:
        """Each part is a source, or what unit() gives. Returns the program's id."""
        units = [self.unit(part) if isinstance(part, str) else part for part in parts]
        name = hashlib.sha256(json.dumps(units).encode()).hexdigest()[:16]
        (self.folder / "programs" / name).mkdir(parents=True)
        (self.folder / "programs" / name / "program.json").write_text(json.dumps(
            {"id": name, "platform": platform, "device": "any", "driver_version": version, "units": units,
             "link_options": ""}))
        return name

    def launch(self, program: str, sizes: list[int], local: list[int] | None, arguments: list[Json],
               objects: list[bytes | tuple[bytes, Json]], kernel: str = "k") -> str:
        """Each object is its bytes, or those and the description of an image. Returns the case's id."""
        def described(data: bytes, image: Json | None = None) -> Json:
            return {"data": self.keep(data), "size": len(data), **({"image": image} if image else {})}
        folder = self.folder / "programs" / program / kernel
        folder.mkdir(exist_ok=True)
        self.launches += 1
        (folder / f"launch-{self.launches}.json").write_text(json.dumps(
            {"time": self.launches, "global": sizes, "local": local, "offset": [0] * len(sizes), "arguments": arguments,
             "memory": [described(each) if isinstance(each, bytes) else described(*each) for each in objects]}))
        return f"{program}/{kernel}"
