"""Loading a Hugging Face model for scoring, and refusing one whose scores would mean nothing."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub.utils import are_progress_bars_disabled, enable_progress_bars
from transformers.utils import cached_file

from psycholing.errors import InputError

DTYPES = {"float32": torch.float32, "float16": torch.float16, "bfloat16": torch.bfloat16}
# For models that state no limit (ALiBi, state spaces) or one that few machines can hold.
LONGEST_CONTEXT = 8192


@dataclass(frozen=True)
class Loaded:
    model: Any
    tokenizer: Any
    masked: bool
    revision_hash: str
    context: int


def load(name: str, revision: str | None, device: str | None, dtype: str, trust_remote_code: bool) -> Loaded:
    if dtype not in DTYPES:
        raise InputError(f"The dtype must be one of {', '.join(DTYPES)}, not {dtype!r}.")
    place = choose_device(device)
    options = {"revision": revision, "trust_remote_code": trust_remote_code}
    with _loading(name, revision):
        config = transformers.AutoConfig.from_pretrained(name, **options)
        if config.is_encoder_decoder:
            raise InputError(f"{name} is an encoder-decoder model. Choose a causal or a masked one.")
        masked = type(config) in transformers.MODEL_FOR_MASKED_LM_MAPPING and not getattr(config, "is_decoder", 0)
        loader = transformers.AutoModelForMaskedLM if masked else transformers.AutoModelForCausalLM
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, split_special_tokens=True, **options)
        model, report = loader.from_pretrained(name, dtype=DTYPES[dtype], output_loading_info=True, **options)
        revision_hash = _revision_hash(name, revision)
    if missing := sorted(report["missing_keys"]):
        raise InputError(
            f"{name} lacks weights that a language model needs ({missing[0]}, ...), so its scores would be "
            "random. Choose a checkpoint that has its language-modelling head."
        )
    if not tokenizer.is_fast or len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
        raise InputError(f"{name} needs a tokenizer.json, which gives the place of each token in the text.")
    context = min(getattr(config, "max_position_embeddings", None) or LONGEST_CONTEXT, LONGEST_CONTEXT)
    if masked:  # RoBERTa counts its positions from 2.
        context = min(context - 2, tokenizer.model_max_length)
    return Loaded(model.to(place).eval().requires_grad_(False), tokenizer, masked, revision_hash, context)


def load_encoder(name: str, revision: str | None, device: str | None) -> Loaded:
    """A model without its head, to fine-tune on the vector at its classification token."""
    place = choose_device(device)
    options = {"revision": revision, "trust_remote_code": False}
    with _loading(name, revision):
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, split_special_tokens=True, **options)
        if tokenizer.cls_token_id not in tokenizer("a", "b").input_ids:
            raise InputError(f'{name} has no classification token. Choose an encoder, or set losses to "none".')
        model, report = transformers.AutoModel.from_pretrained(
            name, dtype=torch.float32, attn_implementation="eager", output_loading_info=True, **options
        )  # On short inputs, plain attention trains faster than the fused kernels.
        revision_hash = _revision_hash(name, revision)
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise InputError(f"{name} lacks some of an encoder's weights ({missing[0]}, ...).")
    limit = getattr(model.config, "max_position_embeddings", -1)  # XLNet has none, and says -1.
    return Loaded(model.to(place), tokenizer, True, revision_hash, limit - 2 if limit > 0 else LONGEST_CONTEXT)


@contextmanager
def _loading(name: str, revision: str | None) -> Iterator[None]:
    if revision and Path(name).is_dir():
        raise InputError(f"{name} is a folder, which has no revisions. Leave out the revision.")
    _quieten_transformers()
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # The hub, the weights' format and the tokenizer each raise their own kinds.
        raise InputError(_explain(name, revision, error)) from error


def _quieten_transformers() -> None:
    """What its loading report warns of is checked here. Of its progress bars, only downloads take time."""
    transformers.logging.set_verbosity_error()
    if not are_progress_bars_disabled():
        transformers.logging.disable_progress_bar()
        enable_progress_bars()


def choose_device(name: str | None) -> torch.device:
    try:
        return torch.zeros(1, device=name or ("cuda" if torch.cuda.is_available() else "cpu")).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"The device {name!r} is not available here. Try 'cpu', or leave it out.") from error


def _revision_hash(name: str, revision: str | None) -> str:
    """The hub's commit or, for a folder, a hash of its weights, configuration and tokenizer."""
    if not Path(name).is_dir():
        return Path(cached_file(name, "config.json", revision=revision)).parent.name
    digest = hashlib.sha256()
    for path in sorted(Path(name).iterdir()):
        if (
            path.suffix in (".safetensors", ".bin", ".model", ".py")
            or path.match("*config.json")
            or path.match("tokenizer*")
        ):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return f"files-{digest.hexdigest()[:34]}"


def _explain(name: str, revision: str | None, error: Exception) -> str:
    if "trust_remote_code" in str(error):
        return (
            f"{name} comes with Python code of its own. If you trust it, give a scoring command --trust-remote-code, "
            "or in Python and notebooks call Scorer with trust_remote_code=True."
        )
    cause = (str(error).strip() or repr(error)).splitlines()[0]
    return (
        f"Can't load the model {name}{f' at revision {revision}' if revision else ''}. Give a Hugging Face name "
        f"such as openai-community/gpt2, or a folder with a saved model; check the spelling and your connection. "
        f"({cause})"
    )
