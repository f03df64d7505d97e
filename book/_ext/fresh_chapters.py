"""Execute the chapters at every build. Sphinx can't see that they depend on `results/` and on the package."""

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment


def executed_pages(app: Sphinx, env: BuildEnvironment, *_: set[str]) -> list[str]:
    return [page for page in env.found_docs if "kernelspec" in env.metadata.get(page, {})]


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("env-get-outdated", executed_pages)
    return {"parallel_read_safe": True}
