"""SyntaxGym's prediction formulas: parsed, checked and evaluated, and never handed to `eval`."""

import operator
import re
from collections.abc import Callable, Mapping
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

import lark

from psycholing.errors import InputError

DEEPEST = 50
LONGEST = 20_000

_GRAMMAR = r"""
    ?logic: comparison (CONNECTIVE comparison)*
    ?comparison: sum (RELATION sum)*
    ?sum: atom (SIGN atom)*
    ?atom: TERM | NUMBER | "(" logic ")" | "[" logic "]"
    CONNECTIVE: "&" | "|"
    RELATION: "<" | ">" | "="
    SIGN: "+" | "-"
    NUMBER: /[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?/
    TERM.2: /\(\s*(\d{1,9}|\*)\s*;\s*%[^%]+%\s*\)/ | /\(\s*\d+\s*,[^\/()]+\/\s*(\d{1,9}|\*)\s*(,[^()]*)?\)/
    %ignore /\s+/
"""
_IN_FILES = re.compile(r"\(\s*(?P<region>\d+|\*)\s*;\s*%(?P<condition>[^%]+)%")
_ON_WEBSITE = re.compile(r"\(\s*\d+\s*,(?P<condition>[^/]+)/\s*(?P<region>\d+|\*)")
_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "<": operator.lt,
    ">": operator.gt,
    "=": lambda a, b: abs(a - b) <= 0.001 + 0.00001 * abs(b),
    "&": operator.and_,
    "|": operator.or_,
}
_WORDS = {
    "+": "plus",
    "-": "minus",
    "<": "is less than",
    ">": "is more than",
    "=": "equals",
    "&": "and",
    "|": "or",
}

Node = lark.Tree | lark.Token


class Term(NamedTuple):
    """The surprisal of one region in one condition or, where `region` is None, of all its regions."""

    condition: str
    region: int | None


class Formula:
    """A prediction such as `(7;%plaus%) < (7;%implaus%)`, true or false for each item."""

    def __init__(self, text: str) -> None:
        self.text = text
        if len(text) > LONGEST:
            raise InputError(f"The formula has {len(text):,} characters; the limit is {LONGEST:,}.")
        if max(accumulate((char in "([") - (char in ")]") for char in text), default=0) > DEEPEST:
            raise InputError(f"The formula's brackets are nested more than {DEEPEST} deep, the limit.")
        try:
            self._tree = _parser().parse(text)
        except lark.UnexpectedInput as error:
            if isinstance(error, lark.UnexpectedToken) and error.token.type == "$END":
                raise self.error(len(text), "it ends too early") from None
            raise self.error(
                error.pos_in_stream or 0, "this can't stand here. A region is written (7;%condition%)"
            ) from None
        if not self._is_true_or_false(self._tree):
            raise self.error(0, "it is a number, not true or false. Compare it with <, > or =")
        tokens: Any = self._tree.scan_values(lambda token: isinstance(token, lark.Token) and token.type == "TERM")
        self.terms: dict[tuple[int, int], Term] = {(token.start_pos, token.end_pos): _term(token) for token in tokens}

    def error(self, place: int, problem: str) -> InputError:
        near = self.text[place : place + 30].strip() or self.text[-30:].strip()
        return InputError(f"In the formula, at character {place + 1} ({near!r}): {problem}.")

    def evaluate(self, surprisals: Mapping[Term, Any]) -> Any:
        """Whether the prediction holds. The values may be numbers, or columns with a row for each item."""
        return _value(self._tree, surprisals)

    def margin(self, surprisals: Mapping[Term, Any]) -> Any:
        """For a single `<` or `>`, by how much it holds; otherwise None."""
        if self._tree.data != "comparison" or self._tree.children[1] == "=":
            return None
        left, relation, right = self._tree.children
        return (_value(left, surprisals) - _value(right, surprisals)) * (1 if relation == ">" else -1)

    def as_written(self) -> list[str | Term]:
        """The formula's text, cut into its terms and what stands between them."""
        pieces: list[str | Term] = []
        done = 0
        for (start, stop), term in sorted(self.terms.items()):
            pieces += [self.text[done:start], term]
            done = stop
        return [*pieces, self.text[done:]]

    def in_words(self) -> list[str | Term]:
        return _words(self._tree)

    def _is_true_or_false(self, node: Node) -> bool:
        """The node's type, after checking that its operands have the types that it needs."""
        if isinstance(node, lark.Token):
            return False
        signs: list[Any] = node.children[1::2]
        if node.data == "comparison" and len(signs) > 1:
            raise self.error(signs[1].start_pos, "comparisons can't be chained. Join two with &")
        for place, operand in enumerate(node.children[::2]):
            if self._is_true_or_false(operand) != (node.data == "logic"):
                sign = signs[max(place - 1, 0)]
                needs = "a comparison" if node.data == "logic" else "a number"
                raise self.error(sign.start_pos, f"{sign} needs {needs} on each side")
        return node.data != "sum"


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, start="logic", parser="lalr")


def _term(token: str) -> Term:
    match = _IN_FILES.match(token) or _ON_WEBSITE.match(token)
    assert match
    return Term(match["condition"].strip(), None if match["region"] == "*" else int(match["region"]))


def _value(node: Node, surprisals: Mapping[Term, Any]) -> Any:
    if isinstance(node, lark.Token):
        return surprisals[_term(node)] if node.type == "TERM" else float(node)
    result = _value(node.children[0], surprisals)
    for sign, operand in zip(node.children[1::2], node.children[2::2], strict=True):
        result = _OPERATIONS[str(sign)](result, _value(operand, surprisals))
    return result


def _words(node: Node) -> list[str | Term]:
    if isinstance(node, lark.Token):
        return [_term(node) if node.type == "TERM" else str(node)]
    pieces: list[str | Term] = []
    for place, child in enumerate(node.children):
        if place % 2:
            pieces.append(f" {_WORDS[str(child)]} ")
        elif isinstance(child, lark.Tree) and child.data == node.data:
            pieces += ["(", *_words(child), ")"]
        else:
            pieces += _words(child)
    return pieces
