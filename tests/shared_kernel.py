"""One kernel in which papermill runs whole notebooks for the tests. Each start takes seconds."""

import os
import pickle
import tempfile
import traceback
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from jupyter_core.utils import run_sync

from faintpraise.plumbing import hub
from faintpraise.runs.batch_kernel import BatchKernel
from faintpraise.runs.steps import STEPS

IN_THE_LAB = "patch.setattr('faintpraise.plumbing.kernel.interactive', lambda: True)"
_SET_UP = """
import sys
sys.path.append({tests!r})
import shared_kernel
patch = shared_kernel.as_in_the_test({folder!r}, {environment!r}, {encoders!r})
"""
_patch = pytest.MonkeyPatch()


def as_in_the_test(folder, environment, encoders):
    """In the kernel: undo the last notebook's patches, and take on the test's surroundings."""
    from conftest import lighten

    _patch.undo()
    lighten(_patch)
    _patch.chdir(folder)
    for name, value in environment.items():
        _patch.setenv(name, value)
    for model, encoder in encoders.items():
        _patch.setitem(hub.ENCODERS, model, encoder)
    _patch.setattr("faintpraise.masking.finders.unload", lambda: None)
    _patch.setattr("faintpraise.plumbing.kernel.withhold_messages", lambda: None)
    return _patch


def go_offline(patch, attempts):
    """Refuse every use of the network, and write where it came from to the file `attempts`."""

    def refuse(*_, **__):
        Path(attempts).write_text("".join(traceback.format_stack()))
        raise ConnectionError

    patch.setattr("socket.socket.connect", refuse)
    patch.setattr("socket.getaddrinfo", refuse)


class SharedKernel(BatchKernel):
    """A test's monkeypatch cannot reach it. Add lines that use `patch` to `patches` instead."""

    # Fixtures patch this method in the parent.
    execute = BatchKernel.execute

    def __init__(self):
        super().__init__({})
        self.patches = []
        self.variables = {}

    def notebook(self, number, settings_file, edits=None, *, then="", lab=True, lessons=False):
        """Run a step's notebook after a user's `edits`, {old: new}, with a last cell `then`.

        Returns the text of its outputs.
        """
        edits = {'settings = ""': f"settings = {str(settings_file)!r}"} | (edits or {})
        notebook = nbformat.read(STEPS[number].notebook, 4)
        code = [cell for cell in notebook.cells if cell.cell_type == "code"]
        for old, new in edits.items():
            (cell,) = (cell for cell in code if old in cell.source)
            cell.source = cell.source.replace(old, new)
        notebook.cells.append(nbformat.v4.new_code_cell(then))

        with tempfile.TemporaryDirectory() as scratch, pytest.MonkeyPatch.context() as patch:
            edited, executed = Path(scratch, "edited.ipynb"), Path(scratch, "executed.ipynb")
            nbformat.write(notebook, edited)
            patch.setattr(self, "patches", [*self.patches, IN_THE_LAB] if lab else self.patches)
            step = SimpleNamespace(notebook=edited, number=number)
            self.execute(step, executed, None if lessons else str(settings_file))
            cells = nbformat.read(executed, 4).cells

        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        return "\n".join(one.get("text") or one["data"]["text/plain"] for one in outputs)

    def value(self, expression):
        """The value of an expression in the notebook that ran last."""
        asked = {"value": f"__import__('pickle').dumps({expression}).hex()"}
        answer = run_sync(self._silently)("", user_expressions=asked)["user_expressions"]["value"]
        assert answer["status"] == "ok", answer
        return pickle.loads(bytes.fromhex(answer["data"]["text/plain"].strip("'")))

    async def _clear(self):
        await super()._clear()
        client = self.client()
        client.start_channels()
        await client.wait_for_ready(60)
        ours = {name: value for name, value in os.environ.items() if name.startswith("FAINTPRAISE")}
        set_up = _SET_UP.format(
            tests=str(Path(__file__).parent),
            folder=os.getcwd(),
            environment=ours | self.variables,
            encoders=dict(hub.ENCODERS),
        )
        await self._silently("\n".join([set_up, *self.patches, "del patch"]))

    async def _silently(self, code, **options):
        reply = await self._client.execute(code, silent=True, reply=True, timeout=300, **options)
        assert reply["content"]["status"] == "ok", reply["content"]
        return reply["content"]
