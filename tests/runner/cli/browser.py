"""Drives a headless Chromium through its debugging pipe, which needs no library and opens no port."""
import json
import os
import select
import subprocess
from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

PATIENCE_SECONDS = 120
FLAGS = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-extensions",
         "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"]


class Page(ABC):
    """What a test asks of a page in any browser."""

    @abstractmethod
    def open(self, page: Path, fragment: str = "") -> None:
        """Loads it anew."""

    @abstractmethod
    def value(self, expression: str) -> Any:
        """Of the expression, or of the promise that it gives."""

    @abstractmethod
    def resize(self, width: int, height: int) -> None:
        """Of the window."""

    def wait_for(self, condition: str) -> None:
        self.value(f"new Promise(done => (function poll() {{ ({condition}) ? done() : setTimeout(poll, 5); }})())")

    def texts(self, selector: str) -> list[str]:
        return list(self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(node => node.textContent)"))

    def follow(self, selector: str) -> None:
        """Clicks on something that changes the URL's fragment, and waits for the page to show it."""
        self.value("new Promise(done => { addEventListener('hashchange', () => done(), {once: true});"
                   f"document.querySelector({json.dumps(selector)}).click(); }})")

    def go_back(self) -> None:
        self.value("new Promise(done => { addEventListener('hashchange', () => done(), {once: true});"
                   "history.back(); })")


class Browser(Page):
    def __init__(self, profile: Path) -> None:
        # Chromium wants the pipe on descriptors 3 and 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", *FLAGS,
             f"--user-data-dir={profile}", "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0)
        assert self.process.stdin and self.process.stdout
        self.commands, self.replies = self.process.stdin, self.process.stdout
        self.unread, self.serial = b"", 0
        self.session: dict[str, str] = {}
        self.events: list[dict[str, Any]] = []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self) -> None:
        with self.process:
            self.commands.write(json.dumps({"id": 0, "method": "Browser.close"}).encode() + b"\0")
            try:
                self.process.wait(PATIENCE_SECONDS)
            finally:
                self.process.kill()

    def receive(self) -> dict[str, Any]:
        while b"\0" not in self.unread:
            ready = select.select([self.replies], [], [], PATIENCE_SECONDS)[0]
            if not ready or not (more := os.read(self.replies.fileno(), 1 << 20)):
                raise RuntimeError("Chromium does not answer")
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message: dict[str, Any] = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method: str, **parameters: Any) -> Any:
        self.serial += 1
        request = {"id": self.serial, "method": method, "params": parameters, **self.session}
        self.commands.write(json.dumps(request).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.serial:
            pass
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']}")
        return reply["result"]

    def events_named(self, *methods: str) -> list[Any]:
        return [event["params"] for event in self.events if event["method"] in methods]

    def open(self, page: Path, fragment: str = "") -> None:
        for url in ("about:blank", page.as_uri() + fragment):
            self.events.clear()
            self.call("Page.navigate", url=url)
            while not self.events_named("Page.loadEventFired"):
                self.receive()

    def value(self, expression: str) -> Any:
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise AssertionError(f"{expression}: {reply['exceptionDetails']}")
        return reply["result"].get("value")

    def press(self, key: str, code: int, text: str = "") -> None:
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key, windowsVirtualKeyCode=code, text=text)

    def resize(self, width: int, height: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def troubles(self) -> list[Any]:
        """Script errors, messages on the console, and requests for anything but the page itself."""
        self.value("0")
        requests = [event["request"]["url"] for event in self.events_named("Network.requestWillBeSent")]
        return (self.events_named("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")
                + [url for url in requests[1:] if not url.startswith("data:")])
