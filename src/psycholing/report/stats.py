"""Every interval and test in the book. Intervals are 95%, and all resampling is seeded."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import stats

RESAMPLES = 10_000
# Scores that differ by no more than this many bits are equal, as in SyntaxGym's formulas.
TIE = 0.001


class Estimate(NamedTuple):
    """A value with its interval and the number of independent units behind it."""

    estimate: float
    low: float
    high: float
    n: int

    def __format__(self, spec: str) -> str:
        """`f"{x:.1%}"` gives `85.7% [68.5%, 94.3%]`."""
        return f"{self.estimate:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


def wilson(successes: ArrayLike) -> Estimate:
    """The share of true values among independent items."""
    flags = np.asarray(successes, dtype=bool)
    interval = stats.binomtest(int(flags.sum()), len(flags)).proportion_ci(method="wilson")
    return Estimate(float(flags.mean()), float(interval.low), float(interval.high), len(flags))


def mean(values: ArrayLike, units: ArrayLike | None = None) -> Estimate:
    """The mean, with a percentile bootstrap over the values or, where they cluster, over their `units`."""
    numbers = np.asarray(values, dtype=float)
    codes = np.arange(len(numbers)) if units is None else pd.factorize(np.asarray(units))[0]
    sums, sizes = np.bincount(codes, numbers), np.bincount(codes)
    return bootstrap(lambda drawn: sums[drawn].sum() / sizes[drawn].sum(), len(sums))


def bootstrap(statistic: Callable[[NDArray[np.int64]], float], n: int, resamples: int = RESAMPLES) -> Estimate:
    """A percentile interval for `statistic`, a function of the indices of `n` independent units."""
    value = float(statistic(np.arange(n)))
    if n < 2:
        return Estimate(value, np.nan, np.nan, n)
    random = np.random.default_rng(0)
    low, high = np.nanpercentile([statistic(random.integers(n, size=n)) for _ in range(resamples)], [2.5, 97.5])
    return Estimate(value, float(low), float(high), n)


def effect_size(differences: ArrayLike) -> Estimate:
    """Cohen's d for paired data: the mean difference in units of its standard deviation."""
    values = np.asarray(differences, dtype=float)

    def standardised(drawn: NDArray[np.int64]) -> float:
        spread = values[drawn].std(ddof=1) if len(drawn) > 1 else 0
        return values[drawn].mean() / spread if spread else np.nan

    return bootstrap(standardised, len(values), resamples=2000)


def spearman(x: ArrayLike, y: ArrayLike, units: ArrayLike | None = None) -> Estimate:
    """Rank correlation, with a bootstrap over the observations or over their `units`."""
    pairs = np.column_stack([x, y])
    codes = np.arange(len(pairs)) if units is None else pd.factorize(np.asarray(units))[0]
    n = codes.max() + 1

    def correlation(drawn: NDArray[np.int64]) -> float:
        rows = np.repeat(pairs, np.bincount(drawn, minlength=n)[codes], axis=0)
        return np.corrcoef(stats.rankdata(rows, axis=0).T)[0, 1]

    return bootstrap(correlation, int(n), resamples=1000)


def mcnemar(first: ArrayLike, second: ArrayLike) -> float:
    """The exact two-sided p for two accuracies on the same items."""
    a, b = np.asarray(first, dtype=bool), np.asarray(second, dtype=bool)
    gains, losses = int((a & ~b).sum()), int((~a & b).sum())
    return float(stats.binomtest(gains, gains + losses).pvalue) if gains + losses else 1.0


def sign_flip(differences: ArrayLike) -> float:
    """The two-sided permutation p that paired differences centre on zero; exact up to 13 pairs."""
    values = np.asarray(differences, dtype=float)
    if len(values) < 2:
        return 1.0
    test = stats.permutation_test(
        [values], np.mean, permutation_type="samples", n_resamples=RESAMPLES - 1, batch=500, rng=0
    )
    return float(test.pvalue)


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """Holm's correction for the number of comparisons."""
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p)
    adjusted = np.empty_like(p)
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return adjusted


def by(
    table: pd.DataFrame, groups: str | Sequence[str], estimator: Callable[..., Estimate], *columns: str
) -> pd.DataFrame:
    """One row of `estimate, low, high, n` a group: `by(outcomes, "model", wilson, "passed")`."""
    keys = [groups] if isinstance(groups, str) else list(groups)
    rows = [
        (*key, *estimator(*(part[column] for column in columns)))
        for key, part in table.groupby(keys, sort=False, observed=True)
    ]
    return pd.DataFrame(rows, columns=[*keys, *Estimate._fields])


def pick(estimates: pd.DataFrame, **where: object) -> Estimate:
    """The one row of a table of estimates that matches: `pick(accuracy, model="GPT-2")`."""
    rows = estimates[(estimates[list(where)] == pd.Series(where)).all(axis=1)]
    if len(rows) != 1:
        raise LookupError(f"{len(rows)} estimates match {where}, not one")
    row = rows.iloc[0]
    return Estimate(float(row["estimate"]), float(row["low"]), float(row["high"]), int(row["n"]))
