"""Finding and executing the paired notebooks.

`python -m psycholing.experiments.notebooks [NAME...]` refreshes the committed `.ipynb` files.
"""

import ast
import hashlib
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import jupytext
import nbformat
import papermill
from ipykernel.kernelspec import write_kernel_spec

from psycholing import errors

_IN_WHEEL = Path(__file__).parents[1] / "notebooks"
FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else Path(__file__).parents[3] / "notebooks"
ADDRESS = re.compile(r'(?m)^REPOSITORY = ".*?"')
_NO_WIDGETS = "ignore:IProgress not found"  # tqdm asks for widgets, which nobody could see here.


def read_source(experiment: str) -> nbformat.NotebookNode:
    return jupytext.read(FOLDER / f"{experiment}.py")


def default_parameters(experiment: str) -> dict[str, Any]:
    cell = next(cell for cell in read_source(experiment).cells if "parameters" in cell.metadata.get("tags", []))
    assignments = [line for line in ast.parse(cell.source).body if isinstance(line, ast.Assign)]
    return {ast.unparse(line.targets[0]): ast.literal_eval(line.value) for line in assignments}


def code_hash(notebook: nbformat.NotebookNode) -> str:
    code = "\0".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    return hashlib.sha256(ADDRESS.sub('REPOSITORY = ""', code).encode()).hexdigest()  # It changes no output.


def execute(experiment: str, parameters: Mapping[str, Any], cwd: Path | None = None) -> nbformat.NotebookNode:
    """Run a copy of the notebook through papermill. A user's mistake inside it is raised as such."""
    with TemporaryDirectory() as scratch, patch.dict(os.environ, JUPYTER_PATH=scratch, PYTHONWARNINGS=_NO_WIDGETS):
        # A kernel of our own: the user's "python3" may belong to another environment.
        write_kernel_spec(Path(scratch, "kernels", "psycholing"), extra_arguments=["--log-level=CRITICAL"])
        copy = Path(scratch, f"{experiment}.ipynb")
        nbformat.write(read_source(experiment), copy)
        try:
            return papermill.execute_notebook(
                copy, None, dict(parameters), kernel_name="psycholing", progress_bar=False,
                stderr_file=sys.stderr, cwd=cwd,
            )  # fmt: skip
        except papermill.PapermillExecutionError as failure:
            if failure.ename in ("InputError", "MissingDataError"):
                raise getattr(errors, failure.ename)(failure.evalue) from None
            raise


def refresh(experiment: str) -> None:
    """Write the `.ipynb` with the outputs of a default run, stamped with the code that made them."""
    with TemporaryDirectory() as scratch:
        executed = execute(experiment, {}, cwd=Path(scratch))
    notebook = read_source(experiment)
    for number, (cell, done) in enumerate(zip(notebook.cells, executed.cells, strict=True)):
        cell.id = f"cell-{number}"
        if cell.cell_type == "code":
            cell.execution_count = done.execution_count
            cell.outputs = [output for output in done.outputs if output.get("name") != "stderr"]
    notebook.metadata["psycholing"] = {"outputs_of": code_hash(notebook)}
    nbformat.write(notebook, FOLDER / f"{experiment}.ipynb")


if __name__ == "__main__":
    for name in sys.argv[1:] or sorted(path.stem for path in FOLDER.glob("*.py")):
        refresh(name)
