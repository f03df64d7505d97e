"""Execute two chapters at a time. `jupyter-book build` has no way to pass on Sphinx's `--jobs`."""

import sys

from sphinx.application import Sphinx
from sphinx.errors import SphinxParallelError

# These don't say whether pages may be read in parallel, so Sphinx assumes not. None keeps state while they are read.
SILENT = {"sphinx_multitoc_numbering", "sphinx-mathjax-offline", "sphinx_jupyterbook_latex"}


def read_in_parallel(app: Sphinx) -> None:
    for name in SILENT & app.extensions.keys():
        app.extensions[name].parallel_read_safe = True
    # Sphinx forks its workers, which is safe on Linux only.
    if sys.platform == "linux" and all(extension.parallel_read_safe for extension in app.extensions.values()):
        app.parallel = 2


def show_cause(app: Sphinx, error: Exception | None) -> None:
    """Sphinx names only the page that failed in a worker, and not the claim or the error."""
    if isinstance(error, SphinxParallelError):
        print(error.traceback, file=sys.stderr)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("builder-inited", read_in_parallel)
    app.connect("build-finished", show_cause)
    return {"parallel_read_safe": True}
