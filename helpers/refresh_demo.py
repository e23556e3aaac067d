"""Rewrite the stored demo scores, the committed notebooks' outputs and figures/.

`run_all.py refresh` runs this. With --keep-scores the model is not trained again. With --measures
only the stored measures and topics are rewritten, and with --start only the picture of the form.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import asdict
from io import BytesIO
from pathlib import Path

import nbformat
from PIL import Image

from faintpraise import pipeline, simulate
from faintpraise.dataset import Dataset
from faintpraise.measures.boxes import box_scores, sentences_in
from faintpraise.measures.encoding import read_sentences
from faintpraise.plumbing.atomic import plain, read_json
from faintpraise.runs.batch_kernel import BatchKernel
from faintpraise.runs.demo import STORED_SCORES
from faintpraise.runs.steps import NOTEBOOKS, resolved
from faintpraise.scoring.meaning import meanings
from faintpraise.settings import Settings
from faintpraise.topics import matching, sets

FIGURES = Path(__file__).resolve().parents[1] / "figures"


def store(model: dict[str, object], data: Dataset) -> None:
    """Write the model's scores, with each comment's measures and topics, and each box's."""
    boxes = data.commented[data.boxes]
    reading = read_sentences(sentences_in(boxes))
    vectors = meanings(reading.wording)
    topics = matching.sentence_scores(reading.wording, vectors, sets.of_study(data.settings))
    scores = {
        "measures": reading.scores(),
        "box_measures": box_scores(reading.sentence_scores(), boxes),
        "topics": matching.comment_scores(matching.with_tones(topics, reading), reading.comments),
    }
    rounded = {key: table.astype(float).round(3).to_dict("list") for key, table in scores.items()}
    STORED_SCORES.write_text(json.dumps(plain(model | rounded)) + "\n")


def photograph(report: Path) -> None:
    """The README's picture: the first page as it prints."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 740, "height": 1100}, device_scale_factor=1.6)
        page.emulate_media(media="print")
        page.goto(report.as_uri())
        first = page.locator(".first-page")
        first.evaluate("element => element.style.padding = '18px'")
        first.screenshot(path=FIGURES / "first_page.png")


def photograph_form(home: str) -> None:
    """The README's other picture: the form, given a simulated export."""
    from playwright.sync_api import sync_playwright

    export = Path(home, "simulated.csv")
    simulate.study().filter(regex="^(student|assessor)_|^(rating|comment|site)$").to_csv(
        export, index=False
    )
    words = [sys.executable, "-m", "faintpraise", "start", "--no-browser"]
    with (
        subprocess.Popen(words, cwd=home, stdout=subprocess.PIPE, text=True) as server,
        sync_playwright() as playwright,
    ):
        try:
            link = next(line.strip() for line in server.stdout or () if "token=" in line)
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1280, "height": 850})
            page.goto(link)
            with page.expect_file_chooser() as chooser:
                page.get_by_role("button", name="Choose files").click()
            chooser.value.set_files(export)
            page.get_by_role("button", name="Split by: site").wait_for()
            page.locator(".fp-busy").wait_for(state="detached")
            Image.open(BytesIO(page.screenshot())).convert("RGB").quantize(64).save(
                FIGURES / "start.png", optimize=True
            )
        finally:
            server.terminate()


def rewrite_notebooks(executed: Path) -> None:
    with BatchKernel({}) as kernel:
        for step in NOTEBOOKS.values():
            print(step, flush=True)
            kernel.execute(step, executed)
            notebook = nbformat.read(executed, 4)
            notebook.metadata = {
                "kernelspec": notebook.metadata["kernelspec"],
                "language_info": {"name": "python"},
            }
            for number, cell in enumerate(notebook.cells):
                cell.id = f"cell-{number}"
                cell.metadata = {"tags": cell.metadata["tags"]} if cell.metadata.get("tags") else {}
            nbformat.write(notebook, step.notebook)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        run = Path(scratch, "run")
        os.environ.update(FAINTPRAISE_NOTEBOOK_RUN=str(run), FAINTPRAISE_QUIET="1")
        if "--start" in sys.argv:
            photograph_form(scratch)
            return
        if "--measures" in sys.argv:
            store(read_json(STORED_SCORES), pipeline.dataset(resolved(Settings())))
            return
        if "--keep-scores" not in sys.argv:
            data = pipeline.dataset(resolved(Settings()))
            scores = pipeline.score(data)
            store(asdict(scores) | {"predictions": scores.predictions.round(4)}, data)
        rewrite_notebooks(Path(scratch, "executed.ipynb"))
        FIGURES.mkdir(exist_ok=True)
        for old in FIGURES.glob("*.png"):
            old.unlink()
        for figure in (run / "report" / "figures").glob("*.png"):
            shutil.copyfile(figure, FIGURES / figure.name)
        photograph(run / "report" / "report.html")
        photograph_form(scratch)


if __name__ == "__main__":
    main()
