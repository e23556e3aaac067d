import json
import os
import shutil
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright

from conftest import results_of, snapshot
from faintpraise.runs import lab


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not path:
        pytest.skip("no Chromium or Chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


def test_the_report_opens_offline_and_shows_the_verdict(browser, marked):
    page, requests = browser.new_context(offline=True).new_page(), []
    page.on("request", lambda request: requests.append(request.url.partition(":")[0]))
    page.goto((marked[0] / "report/report.html").as_uri())
    comparisons = results_of(marked[0])["audit"]["comparisons"]
    for shown, one in zip(page.locator(".verdict").all(), comparisons, strict=True):
        assert shown.inner_text().startswith(f"{one['group']} vs M: {one['answer']['verdict'].replace('_', ' ')}.")
    assert f"larger than {comparisons[0]['ruled_out']:.2f} rating points" in page.inner_text("main")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0 && image.alt)")
    assert set(requests) <= {"file", "data"}


def test_jupyterlab_runs_a_notebook_and_reopening_keeps_edits(browser, marked, tmp_path):
    run = shutil.copytree(marked[0], tmp_path / "run")
    notebook = lab.prepare(run) / "04_residual_densities.ipynb"
    notebook.write_text(notebook.read_text("utf-8").replace("count=0", "count=3"), "utf-8")
    before = snapshot(run)
    homes = {name: str(tmp_path / name) for name in ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR")}
    words = [sys.executable, "-m", "faintpraise", "lab", run, "--no-browser"]
    server = subprocess.Popen(words, env=os.environ | homes)
    try:
        deadline = time.monotonic() + 90
        while not (found := [path for path in tmp_path.glob("*/jpserver-*.json") if path.stat().st_size]):
            assert server.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.2)
        time.sleep(1)
        about = json.loads(found[0].read_text())
        assert about["hostname"] == "127.0.0.1"
        page = browser.new_page(viewport={"width": 1200, "height": 16000})
        page.set_default_timeout(90_000)
        page.goto(f"{about['url']}lab/tree/{notebook.name}?token={about['token']}")
        page.get_by_text("faintpraise | Idle").wait_for()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()
        expect(page.get_by_text("Nothing was saved, and the run is as it was.")).to_be_visible(timeout=120_000)
        expect(page.get_by_role("table").filter(has_text="zqrow").get_by_role("row")).to_have_count(1 + 3)
    finally:
        server.terminate()
        server.wait(30)
    assert snapshot(run) == before
