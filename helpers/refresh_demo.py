"""Rewrite the stored demo scores, the committed notebooks' outputs and figures/. Run by `run_all.py refresh`.

With --keep-scores the model is not trained again.
"""

import json
import os
import shutil
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import nbformat

from faintpraise import measures
from faintpraise.atomic import plain
from faintpraise.runs import prepare
from faintpraise.runs.runner import execute
from faintpraise.runs.steps import STEPS, resolved
from faintpraise.settings import Settings
from faintpraise.study import STORED_SCORES

FIGURES = Path(__file__).resolve().parents[1] / "figures"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        run = Path(scratch, "run")
        os.environ.update(FAINTPRAISE_NOTEBOOK_RUN=str(run), FAINTPRAISE_QUIET="1")
        if "--keep-scores" not in sys.argv:
            data = prepare.dataset(resolved(Settings()))
            scores = prepare.fit(data, Path(scratch), reading=True)
            stored = asdict(scores) | {"predictions": scores.predictions.round(4)}
            stored["measures"] = (
                measures.read(data.commented["masked"], scratch).scores().astype(float).round(3).to_dict("list")
            )
            STORED_SCORES.write_text(json.dumps(plain(stored)) + "\n")
        for step in STEPS.values():
            print(step, flush=True)
            execute(step, Path(scratch, step.filename), None, {})
            notebook = nbformat.read(Path(scratch, step.filename), 4)
            notebook.metadata = {"kernelspec": notebook.metadata["kernelspec"], "language_info": {"name": "python"}}
            for cell in notebook.cells:
                cell.metadata = {"tags": cell.metadata["tags"]} if cell.metadata.get("tags") else {}
            nbformat.write(notebook, step.notebook)
        FIGURES.mkdir(exist_ok=True)
        for old in FIGURES.glob("*.png"):
            old.unlink()
        for figure in (run / "report" / "figures").glob("*.png"):
            shutil.copyfile(figure, FIGURES / figure.name)


if __name__ == "__main__":
    main()
