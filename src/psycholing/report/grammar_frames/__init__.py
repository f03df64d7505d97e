"""Metrics, tables and figures for Grammar V2."""

from psycholing.report.grammar_frames.inventory import (
    PUBLISHED,
    beside_published,
    frame_counts,
    plot_trees,
    rule_outputs,
)
from psycholing.report.grammar_frames.learning import load_networks, plot_curves, plot_forks
from psycholing.report.grammar_frames.outcomes import diagnose, judge, judge_agreement, metrics, rule_groups

__all__ = [
    "PUBLISHED",
    "beside_published",
    "diagnose",
    "frame_counts",
    "judge",
    "judge_agreement",
    "load_networks",
    "metrics",
    "plot_curves",
    "plot_forks",
    "plot_trees",
    "rule_groups",
    "rule_outputs",
]
