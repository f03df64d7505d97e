"""A notebook announces each figure in the paragraph before it, so that paragraph is the figure's alt text."""

from docutils import nodes
from sphinx.application import Sphinx


def describe(app: Sphinx, doctree: nodes.document, page: str) -> None:
    announcement = ""
    for node in doctree.findall(lambda node: isinstance(node, nodes.paragraph | nodes.image)):
        if isinstance(node, nodes.paragraph):
            announcement = " ".join(node.astext().split())
        elif page.startswith("notebooks/") and not node.get("alt"):
            node["alt"] = f"Figure. {announcement}"


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-resolved", describe)
    return {"parallel_read_safe": True}
