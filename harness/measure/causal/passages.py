"""Loading the model and the texts that a job names."""

from harness.access.models import LoadedModel, load_model
from harness.access.texts import read_block
from harness.jobs import Context, ExperimentError
from harness.measure.causal.jobs import Passages
from harness.measure.causal.noise import Passage


def load(wanted: Passages, context: Context) -> tuple[LoadedModel, dict[str, Passage]]:
    """The model, and the block's passages by text id."""
    texts = read_block(wanted.block, context)
    model = load_model(context.source(wanted.model), "causal")
    require_room(model, wanted.length)
    prefix = " " if wanted.leading_space else ""
    seed = wanted.block.corpus.seed
    return model, {
        text.id: Passage(model.tokenizer, prefix + text.content, f"{seed} {text.id}", wanted.length)
        for text in texts
    }


def require_room(model: LoadedModel, tokens: int) -> None:
    window = getattr(model.network.config, "sliding_window", None)
    room = min(filter(None, [model.max_tokens, window]), default=tokens)
    if tokens > room:
        raise ExperimentError(
            f"{model.name} attends to at most {room:,} tokens, and this run needs {tokens:,}."
            " Lower `length`."
        )
