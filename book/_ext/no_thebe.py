"""Drop the scripts for live code. Jupyter Book adds them twice, which is a script error, and they name a CDN."""

from typing import Any

from sphinx.application import Sphinx


def drop_scripts(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    scripts = context["script_files"]
    scripts[:] = [script for script in scripts if "thebe" not in f"{script.filename}{script.attributes}"]


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("html-page-context", drop_scripts)
    return {"parallel_read_safe": True}
