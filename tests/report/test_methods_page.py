import re

from conftest import ROOT

from psycholing.report import models


def test_its_table_of_models_is_the_packages():
    rows = re.findall(r"(?m)^\| (.+) \| ([\d,]+) \| `(.+)` \|$", (ROOT / "book/methods.md").read_text("utf-8"))
    sizes = {model.label: model.millions for model in models.KNOWN.values() if model.family}
    assert {label: int(size.replace(",", "")) for label, size, _ in rows} == sizes
    assert [models.label(name) for *_, name in rows] == models.BOOK
