"""Grammar V2: what a network trained from scratch learns, and whether pretrained models get agreement."""

from psycholing.experiments.grammar_frames.decoding import predict
from psycholing.experiments.grammar_frames.pretrained import rescore, score_agreement
from psycholing.experiments.grammar_frames.training import describe, new_network, summarise, train

__all__ = ["describe", "new_network", "predict", "rescore", "score_agreement", "summarise", "train"]
