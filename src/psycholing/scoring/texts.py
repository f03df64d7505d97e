"""Checking the texts that a caller hands over, and joining prefixes to continuations."""

from collections.abc import Iterable

from psycholing.errors import InputError

Texts = str | Iterable[str]


def as_texts(texts: Texts) -> list[str]:
    if hasattr(texts, "columns"):  # Iterating over a table would score its column names.
        raise InputError("Give one column of the table, such as table['sentence'], not the whole table.")
    listed = [texts] if isinstance(texts, str) else list(texts)
    for number, text in enumerate(listed, 1):
        if not isinstance(text, str):
            raise InputError(
                f"Text {number} is {text!r}, not a string. (pandas reads empty cells and words such as NA "
                "as missing; psycholing.read_table doesn't.)"
            )
    return listed


def as_whole_texts(texts: Texts) -> list[str]:
    """Without white space at the end, such as a file's line break, which would be charged to the last word."""
    return [text.rstrip() for text in as_texts(texts)]


def join_continuations(prefixes: Texts, continuations: Texts, separator: str | None) -> tuple[list[str], list[int]]:
    """Each whole text, and the character at which its continuation starts."""
    ends = as_whole_texts(continuations)
    beginnings = [prefixes] * len(ends) if isinstance(prefixes, str) else as_texts(prefixes)
    if len(beginnings) != len(ends):
        raise InputError(f"There are {len(beginnings)} prefixes for {len(ends)} continuations.")
    texts, starts = [], []
    for number, (prefix, end) in enumerate(zip(beginnings, ends, strict=True), 1):
        if not end:
            raise InputError(f"Continuation {number} is empty.")
        if prefix.endswith(" ") and end.startswith(" "):
            raise InputError(f"{prefix[-40:]!r} and {end[:40]!r} would join with two spaces. Keep one of them.")
        if separator is None and prefix[-1:].strip() and end[0].isalnum():
            raise InputError(
                f"{prefix[-40:]!r} and {end[:40]!r} would join in the middle of a word. Pass separator=' ' "
                "for a space between them, or separator='' if that is what you mean."
            )
        if prefix and not prefix[-1].isspace() and not end[0].isspace():
            prefix += separator or ""
        texts.append(prefix + end)
        starts.append(len(prefix))
    return texts, starts
