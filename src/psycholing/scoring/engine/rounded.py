"""Half precision as other tools have it, to measure what that does to a result. Ours is in `half`."""

from copy import copy, deepcopy

import torch

from psycholing.scoring.engine.network import Network
from psycholing.scoring.engine.passes import Engine


def all_in_half(engine: Engine) -> Engine:
    """With a copy of the model, as transformers loads it in bfloat16. The softmax stays in float32."""
    weights = {id(weight): torch.nn.Parameter(weight.data.bfloat16()) for weight in engine.model.parameters()}
    network = Network(deepcopy(engine.model, weights), torch.float32)
    network.states, network.arithmetic.centre_keys = torch.bfloat16, False
    rounded = copy(engine)
    rounded.network, rounded.model = network, network.model
    return rounded
