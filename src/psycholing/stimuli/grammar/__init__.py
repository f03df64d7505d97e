"""Grammar V2: a paired head-initial and head-final grammar, and all that derives from it."""

from psycholing.stimuli.grammar.agreement import agreement_items, load_agreement
from psycholing.stimuli.grammar.datasets import dataset, held_out, row_tokens
from psycholing.stimuli.grammar.enumeration import TIERS, Frame, frame_by_id, frames, frames_table
from psycholing.stimuli.grammar.lexicon import LEXICON, WORDS
from psycholing.stimuli.grammar.parsing import parse, translate
from psycholing.stimuli.grammar.productions import GRAMMAR, Tree
from psycholing.stimuli.grammar.rules import RULES

__all__ = [
    "GRAMMAR",
    "LEXICON",
    "RULES",
    "TIERS",
    "WORDS",
    "Frame",
    "Tree",
    "agreement_items",
    "dataset",
    "frame_by_id",
    "frames",
    "frames_table",
    "held_out",
    "load_agreement",
    "parse",
    "row_tokens",
    "translate",
]
