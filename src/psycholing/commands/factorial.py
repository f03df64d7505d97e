"""`psycholing factorial`: a factorial design."""

from argparse import Namespace
from typing import Any

import pandas as pd

from psycholing.commands.common import READING, apart, by_model, check_cells, check_outputs, given, score_and_write
from psycholing.designs.annotation import require_predictors
from psycholing.designs.contrasts import FactorialScores
from psycholing.designs.factorial import require_scorable, score_factorial
from psycholing.designs.models import FactorialComparison
from psycholing.report.cells import p_value
from psycholing.report.stats import Estimate
from psycholing.scoring.scorer import Scorer
from psycholing.stimuli.factorial import read_design
from psycholing.stimuli.files import replacing


def main(args: Namespace) -> None:
    check_outputs(args)
    design = read_design(args.file, args.factor, **given(args, "critical", "reference", "regions", *READING))
    require_scorable(design, args.spillover, args.by_word, bos=args.bos is not False)
    check_cells(args, design.carried if args.table == "surprisals" else design.table[["item", *design.factors]])
    if args.report or args.table == "balance":
        require_predictors(["frequency"], 0, args.language)
    options, results = given(args, "spillover", "by_word", "language", "bos", "boundary", "nats"), []

    def score(scorer: Scorer) -> tuple[pd.DataFrame, str]:
        result = score_factorial(scorer, design, **options)
        results.append(result)
        return getattr(result, args.table.replace("-", "_")), _summary(result)

    score_and_write(args, score)
    comparison = FactorialComparison(by_model(args, results))
    if args.plot:
        with replacing(args.plot) as draft:
            comparison.plot().savefig(draft)
    if args.report:
        comparison.report(args.report)


def _summary(result: FactorialScores) -> str:
    """All effects, and the simple effects at the critical region. Its words show whether their numbers were right."""
    critical = result.surprisals.query("region == 'critical'")
    words, unscored = critical["text"].unique(), critical["surprisal"].isna().groupby(critical["item"]).any()
    lines = [f"Critical: {', '.join(map(repr, words[:5]))}{', ...' if len(words) > 5 else ''}{apart(unscored, 'item')}"]
    lines += [_line(f"{effect.region}, {effect.contrast}", effect) for effect in result.effects.itertuples()]
    if len(result.factors) > 1:
        simple = result.simple_effects.query("region == 'critical'")
        lines += [_line(f"critical, {effect.contrast} at {effect.at}", effect) for effect in simple.itertuples()]
    return "\n".join(lines)


def _line(name: str, effect: Any) -> str:
    items = "1 item" if effect.n == 1 else f"{effect.n} items"
    line = f"{name}: {Estimate(effect.estimate, effect.low, effect.high, effect.n):+.2f}, {items}"
    if pd.isna(effect.t):
        return line
    p = f"= {p_value(effect.p)}".replace("= <", "<")
    return f"{line}, t({effect.df}) = {effect.t:.2f}, p {p}, dz = {effect.dz:.2f}"
