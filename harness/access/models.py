"""Loading a located model: float32, safetensors only, no remote code, and of the right kind."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import torch
import transformers
from safetensors import SafetensorError
from transformers.models.auto import modeling_auto

from harness.access.kernels import accelerate
from harness.jobs import ExperimentError, Source

Kind = Literal["encoder", "classifier", "causal", "seq2seq"]
Attention = Literal["sdpa", "eager"]

AUTO_CLASSES = {
    "encoder": "AutoModel",
    "classifier": "AutoModelForSequenceClassification",
    "causal": "AutoModelForCausalLM",
    "seq2seq": "AutoModelForSeq2SeqLM",
}
DESCRIPTIONS = {
    "encoder": "a text encoder (such as google-bert/bert-base-uncased)",
    "classifier": "a text encoder with a trained classification head"
    " (such as distilbert/distilbert-base-uncased-finetuned-sst-2-english)",
    "causal": "a causal language model (such as openai-community/gpt2)",
    "seq2seq": "a sequence-to-sequence model (such as google-t5/t5-small)",
}


@dataclass(frozen=True, eq=False)
class LoadedModel:
    name: str
    network: Any  # a transformers model, in eval mode
    tokenizer: Any

    @property
    def device(self) -> torch.device:
        return self.network.device

    @property
    def pad_id(self) -> int:
        """Padding is masked, so any id serves for a tokenizer that has none."""
        return self.tokenizer.pad_token_id or 0

    @property
    def max_tokens(self) -> int | None:
        """The longest input that the model has positions for, or None if they are relative."""
        positions = getattr(self.network.config, "max_position_embeddings", None)
        embeddings = getattr(self.network.base_model, "embeddings", None)
        # RoBERTa numbers its positions from just after the padding id.
        reserved = getattr(embeddings, "padding_idx", -1) + 1
        return None if positions is None else positions - reserved


@lru_cache(maxsize=2)
def load_model(source: Source, kind: Kind, *, attention: Attention | None = None) -> LoadedModel:
    """A frozen model that is shared within the process, so leave its weights alone.

    Attention maps need `attention="eager"`.
    """
    model = fresh_model(source, kind, attention=attention)
    model.network.requires_grad_(False)
    return model


def fresh_model(
    source: Source, kind: Kind, *, attention: Attention | None = None, classes: int | None = None
) -> LoadedModel:
    """A private, trainable copy. With `classes`, a classifier may start from a random head."""
    with _reading(source):
        config = transformers.AutoConfig.from_pretrained(source.location, trust_remote_code=False)
    _require_kind(source, config, "encoder" if classes else kind, kind)
    if classes:
        config.num_labels = classes
    # Weights made under inference mode could never take part in a gradient.
    with _reading(source), torch.inference_mode(False):
        network, report = getattr(transformers, AUTO_CLASSES[kind]).from_pretrained(
            source.location,
            config=config,
            dtype=torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
            attn_implementation=attention,
            ignore_mismatched_sizes=bool(classes),
            output_loading_info=True,
        )
        network.to(_device()).eval()
    # An encoder's pooler feeds no hidden state, and a new head is about to be trained.
    spare = ("pooler.", "classifier.") if classes else ("pooler.",) if kind == "encoder" else ()
    random = sorted(key for key in report["missing_keys"] if not any(s in key for s in spare))
    if random:
        raise ExperimentError(
            f"{source.name} has no weights for {', '.join(random[:3])}, which would be random."
            f" Name {DESCRIPTIONS[kind]}."
        )
    accelerate(network)
    return LoadedModel(source.name, network, load_tokenizer(source))


@lru_cache(maxsize=4)
def load_tokenizer(source: Source) -> Any:
    with _reading(source):
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            source.location, trust_remote_code=False
        )
    # Without its files a tokenizer still loads, and reads every word as unknown.
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
        raise ExperimentError(
            f"{source.name} has no tokenizer files. Save the tokenizer in the model's folder."
        )
    return tokenizer


def _device() -> torch.device:
    if not torch.cuda.is_available():
        return torch.device("cpu")
    # TF32 keeps ten bits of each factor, which would move results by more than rounding.
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cudnn.allow_tf32 = False
    return torch.device("cuda")


@contextmanager
def _reading(source: Source) -> Iterator[None]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield
    except (OSError, ValueError, SafetensorError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ExperimentError(
            f"{source.name} cannot be loaded ({cause}). A model needs config.json, safetensors"
            " weights, its tokenizer and an architecture that is built into transformers."
        ) from error


def _kind_of(config: Any) -> Kind | None:
    model_type = config.model_type
    if config.is_encoder_decoder:
        known = model_type in modeling_auto.MODEL_FOR_SEQ_TO_SEQ_CAUSAL_LM_MAPPING_NAMES
        return "seq2seq" if known else None
    masked = model_type in modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES
    if masked and not getattr(config, "is_decoder", False):
        heads = config.architectures or []
        classifies = any(head.endswith("ForSequenceClassification") for head in heads)
        return "classifier" if classifies else "encoder"
    return "causal" if model_type in modeling_auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES else None


def _require_kind(source: Source, config: Any, needed: Kind, asked: Kind) -> None:
    found = _kind_of(config)
    if found == needed or (found, needed) == ("classifier", "encoder"):
        return
    if (found, asked) == ("encoder", "classifier"):
        problem = "has no trained classification head, so its predictions would be random"
    else:
        nature = DESCRIPTIONS[found].partition(" (")[0] if found else "not a text model"
        problem = f"({config.model_type}) is {nature}"
    raise ExperimentError(f"{source.name} {problem}. This experiment needs {DESCRIPTIONS[needed]}.")
