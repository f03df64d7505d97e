"""What the summary pages take from each study."""

from functools import cache

from psycholing.runs import catalogue
from psycholing.runs.study import Chapter


@cache
def chapters() -> dict[str, Chapter]:
    """By the study's name, in the book's order."""
    return {name: chapter() for name in catalogue.in_order() if (chapter := catalogue.study(name).chapter)}
