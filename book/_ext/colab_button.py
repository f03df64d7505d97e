"""A Colab button on the notebooks' pages, once the project has an address on GitHub. Colab can't open a chapter."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config


def enable(app: Sphinx, config: Config) -> None:
    options = config.html_theme_options
    on_github = options["repository_url"].startswith("https://github.com/")
    options["launch_buttons"] = {"colab_url": "https://colab.research.google.com"} if on_github else {}
    options["use_repository_button"] = on_github


def only_on_notebooks(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    if not page.startswith("notebooks/"):
        buttons = context.get("header_buttons", [])
        buttons[:] = [button for button in buttons if button.get("label") != "launch-buttons"]


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", enable, priority=100)
    app.connect("html-page-context", only_on_notebooks, priority=900)
    return {"parallel_read_safe": True}
