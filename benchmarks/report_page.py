"""Times the HTML report of 3,000 abstracts: writing it, and using it in headless Chromium.

python benchmarks/report_page.py

The seconds are CPU time; in the browser, that of the page's process. It needs `chromium` on the
PATH, and the package playwright.
"""

import shutil
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import chemextract
from chemextract.experiments.corpora import load_corpus
from chemextract.report.extraction import write_report

ABSTRACTS = 3000
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
ACTIONS = {
    "first search": "set('#search', 'renal failure')",
    "clear the search": "set('#search', '')",
    "move a slider": "set('#mention_score', '0.9')",
    "choose a name": "document.querySelector('#index td a').click()",
    "last passage": "document.querySelector('#previous').click()",
}
# Returns in the frame after the one that shows the action's result.
ACT = """async () => {
  const set = (name, value) => Object.assign(document.querySelector(name), { value })
    .dispatchEvent(new Event("input", { bubbles: true }));
  %s;
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""


def main() -> None:
    corpora = ("bc5cdr:train", "bc5cdr:dev", "bc5cdr:test", "chemdner:test")
    texts = [document for name in corpora for document in load_corpus(name)][:ABSTRACTS]
    documents = list(chemextract.load().pipe(texts))
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "report.html")
        began = time.process_time()
        write_report(documents, path)
        seconds = {"write": time.process_time() - began}
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")

        def page_time() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")

        page.goto(path.as_uri())
        page.evaluate(ACT % "")
        seconds["open"] = page_time()
        for name, action in ACTIONS.items():
            began = page_time()
            page.evaluate(ACT % action)
            seconds[name] = page_time() - began
        mentions = sum(len(document.mentions) for document in documents)
        print(f"{mentions:,} mentions, {path.stat().st_size / 1e6:.1f} MB without drawings")
    for name, taken in seconds.items():
        print(f"{name:18}{taken:6.2f} s")


if __name__ == "__main__":
    main()
