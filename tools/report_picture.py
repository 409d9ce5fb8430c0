"""Draw docs/report.png from constructed runs. It needs Chromium, and the extra `test`."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from railup.flows.report import report
from railup.flows.run.selection import Flags

ROOT = Path(__file__).resolve().parent.parent
WIDTH = 1000


def main() -> None:
    sys.path.append(str(ROOT / "tests"))
    from support.records import a_rail_goes_bad  # type: ignore[import-not-found]

    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.environ["RAILUP_HOME"] = folder
        a_rail_goes_bad(cluster="constructed-example")
        file = Path(folder, "report.html")
        report(Flags(cluster="constructed-example"), [], "html", file)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 800})
        page.goto(file.as_uri())
        bottom = page.locator(".key").evaluate("key => key.getBoundingClientRect().bottom")
        page.set_viewport_size({"width": WIDTH, "height": round(bottom) + 12})
        page.screenshot(path=ROOT / "docs/report.png")


if __name__ == "__main__":
    main()
