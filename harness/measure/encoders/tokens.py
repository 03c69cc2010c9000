"""Turning texts into an encoder's input, cut to length."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from harness.access.texts import Text
from harness.jobs import ExperimentError
from harness.measure.encoders.jobs import Cut
from harness.measure.encoders.packed import Encoder


@dataclass(frozen=True)
class Tokenised:
    id: str
    label: int | None
    ids: tuple[int, ...]  # between the two tokens that mark the ends, such as [CLS] and [SEP]
    was_cut: bool

    @property
    def content(self) -> tuple[int, ...]:
        """The text's own tokens. The one at index i has position i + 1."""
        return self.ids[1:-1]


def word_pieces(tokenizer: Any, texts: Sequence[Text]) -> list[list[int]]:
    """A text that spells out a special token, such as [SEP], gets the pieces of that spelling."""
    return tokenizer(
        [text.content for text in texts],
        add_special_tokens=False,
        split_special_tokens=True,
        return_attention_mask=False,
        return_token_type_ids=False,
        verbose=False,
    )["input_ids"]


def require_positions(encoder: Encoder, count: int, parameter: str) -> None:
    if count > encoder.max_tokens:
        raise ExperimentError(
            f"{encoder.model.name} has only {encoder.max_tokens} positions. Lower `{parameter}`."
        )


def tokenise(encoder: Encoder, texts: Sequence[Text], cut: Cut) -> list[Tokenised]:
    require_positions(encoder, cut.tokens, "tokens")
    tokenizer = encoder.model.tokenizer
    marks = tokenizer("")["input_ids"]
    if len(marks) != 2:
        raise ExperimentError(
            f"The tokenizer of {encoder.model.name} does not put one special token at each end of"
            " a text. Save the model with the tokenizer that it was trained with."
        )
    room = cut.tokens - len(marks)
    kept = slice(room) if cut.keep == "start" else slice(-room, None)
    return [
        Tokenised(text.id, text.label, (marks[0], *pieces[kept], marks[1]), len(pieces) > room)
        for text, pieces in zip(texts, word_pieces(tokenizer, texts), strict=True)
    ]


def length_tallies(texts: Sequence[Tokenised]) -> dict[str, list[str]]:
    return {
        "empty texts": [text.id for text in texts if not text.content],
        "texts of one token": [text.id for text in texts if len(text.content) == 1],
        "texts cut to length": [text.id for text in texts if text.was_cut],
    }
