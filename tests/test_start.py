"""`faintpraise start`, used in a browser.

The tests share one server and one page, and follow one study in order.
"""

import io
import os
import re
import subprocess
import sys
import urllib.error
import urllib.request
import zipfile
from types import SimpleNamespace

import pandas as pd
import psutil
import pytest
from openpyxl import Workbook
from playwright.sync_api import expect

from conftest import ROOT, call, results_of
from faintpraise.plumbing.atomic import read_json, write_text
from faintpraise.runs.folder import LOCK_HELD

pytestmark = pytest.mark.slow
expect.set_options(timeout=120_000)
LIGHTER_RUNS = f"""
import os, sys
if "{LOCK_HELD}" in os.environ:
    sys.path.append({str(ROOT / "tests")!r})
    import conftest, pytest
    conftest.pytest_collection_finish()
    conftest.lighten(pytest.MonkeyPatch())
"""
MARKUP = "<img src=x onerror=alert(1)> $F$"
LABELS = ["5 - Poor", "4 - Fair", "3 - Good", "2 - Very good", "1 - Excellent"]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("start")
    words = [sys.executable, "-m", "faintpraise", "start", "--no-browser", "--port=18866"]
    write_text(home / "ipython/profile_default/startup/lighter.py", LIGHTER_RUNS)
    environment = os.environ | {"IPYTHONDIR": str(home / "ipython")}
    with psutil.Popen(
        words, cwd=home, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        link = next(line.strip() for line in process.stdout if "token=" in line)
        yield SimpleNamespace(home=home, link=link, address=link.partition("?")[0], process=process)
        for each in [*process.children(recursive=True), process]:
            each.kill()


@pytest.fixture(scope="module")
def user(browser, server):
    """`visit` opens the link in a new tab, which becomes `page`. `asked` holds every request."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(120_000)
    user = SimpleNamespace(asked=[])
    context.on("request", lambda request: user.asked.append(request.url))

    def visit():
        user.page = context.new_page()
        user.page.goto(server.link)

    user.visit = visit
    visit()
    return user


@pytest.fixture(scope="module")
def workbook(export, server):
    """A cover sheet, title rows, a footer, mixed spellings, and a scale on which 1 is best."""
    table = export[:160]
    gender = table["student_gender"].map({"F": MARKUP, "M": "M"})
    gender[(gender == "M") & (table.index % 4 == 0)] = "male "
    rating = [
        LABELS[int(place)]
        for place in pd.qcut(table["rating"].rank(method="first"), 5, labels=False)
    ]
    rating[7] = "Not observed"
    book = Workbook()
    book.active.append(["Exported for the committee"])
    sheet = book.create_sheet("Evaluations")
    rows = zip(table["student_id"], gender, rating, table["comment"], strict=True)
    for row in [
        ["Clerkship evaluations"],
        [],
        ["Student ID", "Gender", "Overall rating", "Comments"],
        *rows,
    ]:
        sheet.append(row)
    sheet.append(["Generated on 1 July 2024"])
    book.save(server.home / "my export.xlsx")
    return server.home / "my export.xlsx"


def press(page, name):
    page.get_by_role("button", name=name).press("Enter")


def upload(page, path, option="data"):
    with page.expect_file_chooser() as chooser:
        page.locator(f".fp-{option} .widget-upload").press("Enter")
    chooser.value.set_files(path)


def saved(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).press("Enter")
    return download.value.path().read_bytes()


def fetched(address):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as response:
            return response.url
    except urllib.error.HTTPError as error:
        return error.code


def test_a_file_that_is_no_table_is_refused_beside_its_button(user, server):
    # This is over Tornado's usual limit.
    (server.home / "export.gz").write_bytes(b"\x1f\x8b" + bytes(12_000_000))
    upload(user.page, server.home / "export.gz")
    expect(user.page.locator(".fp-data [role=alert]")).to_contain_text(
        "export.gz: It is compressed."
    )
    press(user.page, "export.gz (remove)")
    expect(user.page.get_by_role("alert")).to_have_count(0)


def test_a_reversed_scale_is_settled_beside_its_question(user, workbook):
    page = user.page
    upload(page, workbook)
    press(page, "Places: Gender")  # The markup is no known word, so it could be a name.
    expect(page.locator(".fp-levels [role=alert]")).to_contain_text(
        "say that a lower number is better"
    )
    press(page, "Run the study")
    expect(page.get_by_text("First settle the stop above.")).to_be_visible()
    press(page, "Scale: 5, 4, 3, 2, 1")
    expect(page.locator(".fp-seen")).to_contain_text(
        "From worst to best: 0 = 5 - Poor, 1 = 4 - Fair"
    )
    expect(page.locator(".fp-seen").get_by_role("cell", name=MARKUP)).to_be_visible()
    assert page.locator(".fp-form :is(img, mjx-container)").count() == 0
    assert "--" not in page.locator(".fp-form").inner_text()


def test_a_cancelled_run_resumes_and_outlives_its_tab(user, server):
    page = user.page
    press(page, "Rarer options")
    page.get_by_role("combobox", name="Model").press("n")
    press(page, "Run the study")
    expect(page.get_by_text(re.compile(r"[1-8] of \d+ steps done"))).to_be_visible()
    (kernel,) = server.process.children()
    run = psutil.Process(read_json(server.home / "runs/_form/process.json")[0])
    started = [run, *run.children(recursive=True)]
    assert run not in kernel.children(recursive=True)
    press(page, "Cancel the run")
    expect(page.get_by_text("Running again resumes it.")).to_be_visible()
    assert len(started) >= 2
    assert not [one for one in started if one.is_running() and one.status() != psutil.STATUS_ZOMBIE]

    press(page, "Run the study")
    expect(page.get_by_text("steps done")).to_be_visible()
    page.goto("about:blank")
    kernel.wait(60)
    assert not (server.home / "runs/my export/report").exists()
    user.visit()
    expect(user.page.get_by_text("Finished.")).to_be_visible()
    assert "01 Preprocessing: unchanged" in (server.home / "runs/_form/run.log").read_text("utf-8")


def test_the_report_opens_and_equals_the_command_lines(user, server, workbook, bare):
    page, run = user.page, server.home / "runs/my export"
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open the report").press("Enter")
    expect(opened.value.locator(".first-page")).to_contain_text(MARKUP)
    assert saved(page, "Save the Word file") == (run / "report/report.docx").read_bytes()
    assert saved(page, "Save the choices") == (run / "private/study.toml").read_bytes()
    expect(page.locator(".fp-stop", has_text="Private: for you alone")).to_contain_text(
        "Open the comments"
    )

    words = ["--text", "Comments", "--rating", "Overall rating", "--levels", *"54321"]
    words += ["--group", "Gender", "--places", "Gender", "--subject", "Student ID"]
    assert call("run", workbook, *words, "--model=ngram", "--out", server.home / "typed")[0] == 0
    assert results_of(run) == results_of(server.home / "typed")


def test_coding_sheets_go_out_and_come_back(user, server):
    page = user.page
    press(page, "Have people code")
    page.get_by_role("checkbox", name="criticism").press("Space")
    press(page, "Make the sheets")
    with zipfile.ZipFile(io.BytesIO(saved(page, "Save the sheets"))) as sheets:
        sheet = pd.read_csv(sheets.open("annotator_1.csv"))
    sheet.assign(criticism=sheet.index % 2).to_csv(server.home / "annotator_1.csv", index=False)
    upload(page, server.home / "annotator_1.csv", "annotations")
    expect(page.locator(".fp-seen")).to_contain_text(
        f"For criticism, {len(sheet)} comments are coded"
    )
    expect(page.get_by_text("These results were made with other choices")).to_be_visible()


def test_an_earlier_run_is_not_replaced_without_asking_and_can_be_opened(user, server):
    page, before = user.page, (server.home / "runs/my export/private/study.toml").read_bytes()
    press(page, "Run the study")
    expect(page.get_by_text("There is an earlier run named my export.")).to_be_visible()
    press(page, "Keep both")
    press(page, "Cancel the run")
    expect(page.get_by_role("button", name="Run the study")).to_be_enabled()
    assert "my export-2" in (server.home / "runs/_form/started.toml").read_text("utf-8")
    assert (server.home / "runs/my export/private/study.toml").read_bytes() == before
    press(page, "Open this earlier run")
    press(page, "Clear them")
    expect(page.get_by_role("link", name="Open the report")).to_be_visible()


def test_nothing_is_served_without_the_token_or_fetched_from_elsewhere(user, server):
    assert "/login" in fetched(server.address)
    assert "/login" in fetched(f"{server.address}?token=wrong")
    assert fetched(f"{server.address}voila/files/00_start.ipynb") == 403
    listening = [
        one.laddr.ip for one in server.process.net_connections() if one.status == psutil.CONN_LISTEN
    ]
    assert listening == ["127.0.0.1"]
    assert len(user.asked) > 10
    assert [
        url for url in user.asked if not url.startswith((server.address, "data:", "blob:"))
    ] == []
    (kernel,) = server.process.children()
    with open(kernel.cmdline()[-1], encoding="utf-8") as connection:
        assert "curve_publickey" in connection.read()
