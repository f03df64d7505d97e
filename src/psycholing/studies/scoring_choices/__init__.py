"""Scoring choices: how far does a score move with the conventions that tools differ on?"""

from psycholing.runs.study import Study
from psycholing.studies.scoring_choices import analysis, experiment, items

STUDY = Study(
    title="Scoring choices",
    place=95,
    parameters=items.Parameters,
    load=items.load,
    score=experiment.score,
    summarise=analysis.summarise,
)
