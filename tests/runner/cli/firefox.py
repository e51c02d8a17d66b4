"""Drives a headless Firefox through Marionette, its own protocol, which needs no library."""
import json
import re
import socket
import subprocess
from pathlib import Path
from typing import Any

from browser import PATIENCE_SECONDS, Page

FLAGS = ["--headless", "--marionette", "--no-remote"]
# Any free port of the loopback device, and no name is looked up.
PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}


class Firefox(Page):
    def __init__(self, profile: Path) -> None:
        (profile / "user.js").write_text("".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n"
                                                 for name, value in PREFERENCES.items()))
        self.process = subprocess.Popen(
            ["env", f"HOME={profile}", "firefox-esr", *FLAGS, "--profile", profile],
            stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        assert self.process.stdout
        port = next((found[1] for line in self.process.stdout if (found := re.search(r"on port (\d+)", line))), None)
        if port is None:
            raise RuntimeError("Firefox did not start")
        self.connection = socket.create_connection(("127.0.0.1", int(port)), PATIENCE_SECONDS)
        self.replies, self.serial = self.connection.makefile("rb"), 0
        self.receive()
        self.call("WebDriver:NewSession")

    def close(self) -> None:
        with self.process, self.connection, self.replies:
            try:
                self.call("Marionette:Quit")
                self.process.wait(PATIENCE_SECONDS)
            finally:
                self.process.kill()

    def receive(self) -> Any:
        length = b""
        while (byte := self.replies.read(1)) not in (b":", b""):
            length += byte
        return json.loads(self.replies.read(int(length)))

    def call(self, command: str, **parameters: Any) -> Any:
        self.serial += 1
        request = json.dumps([0, self.serial, command, parameters]).encode()
        self.connection.sendall(b"%d:%s" % (len(request), request))
        _, _, error, result = self.receive()
        if error:
            raise AssertionError(f"{command} {parameters}: {error['message']}")
        return result

    def open(self, page: Path, fragment: str = "") -> None:
        for url in ("about:blank", page.as_uri() + fragment):
            self.call("WebDriver:Navigate", url=url)

    def value(self, expression: str) -> Any:
        return self.call("WebDriver:ExecuteScript", script=f"return {expression};", args=[])["value"]

    def resize(self, width: int, height: int) -> None:
        self.call("WebDriver:SetWindowRect", width=width, height=height)
