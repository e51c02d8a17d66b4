"""Opens the page of a report in Chromium, and fails a test that leaves an error or a request behind."""
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from browser import Browser
from harness import EndToEnd


class PageTest(EndToEnd):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser(Path(cls.enterClassContext(TemporaryDirectory(ignore_cleanup_errors=True))))
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self) -> None:
        self.assertEqual(self.browser.troubles(), [])

    def show(self, *folders: Path, **state: str) -> None:
        if folders:
            self.clverdict("report", *folders, "--out", self.out)
        self.browser.resize(1200, 800)
        self.browser.open(self.out / "index.html", "#" + urlencode(state))

    def case_text(self) -> str:
        self.browser.wait_for("document.querySelector('dialog[open] #source')")
        return self.browser.texts("dialog")[0]
