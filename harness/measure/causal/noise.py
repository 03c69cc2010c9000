"""Perturbing a text, and telling which of its tokens still stand where a clean token stood."""

import string
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, TypeVar

import numpy as np
from rapidfuzz.distance import Levenshtein, Prefix

from harness.access.sampling import stream
from harness.jobs import ExperimentError
from harness.measure.causal.jobs import Kind, Noise

SYMBOLS = string.ascii_letters + string.digits + string.punctuation
MATCHING_STEPS = 12

Item = TypeVar("Item")


def substitute(
    items: Sequence[Item], alphabet: Sequence[Item], percent: float, draw: np.random.Generator
) -> list[Item]:
    """Replace each item with that probability. On one stream, a higher rate only adds hits."""
    hits = draw.random(len(items)) < percent / 100
    picks = draw.integers(len(alphabet), size=len(items))
    return [alphabet[p] if hit else item for item, hit, p in zip(items, hits, picks, strict=True)]


def shuffle_window(items: Sequence[Item], percent: float, draw: np.random.Generator) -> list[Item]:
    """Permute one randomly placed window that holds that share of the items, rounded down."""
    size = int(percent * len(items) / 100)
    start = int(draw.random() * (len(items) - size + 1))
    order = start + np.argsort(draw.random(len(items))[start : start + size])
    return [*items[:start], *(items[place] for place in order), *items[start + size :]]


def align(clean_ends: Sequence[int], noisy_ends: Sequence[int]) -> dict[int, int]:
    """For each noisy token, the clean token that ends at the same character, if there is one."""

    def from_the_back(ends: Sequence[int]) -> dict[tuple[int, int], int]:
        # The bytes of one character share an end, and only the last of them completes it.
        left = Counter(ends)
        places = {}
        for place, end in enumerate(ends):
            left[end] -= 1
            places[end, left[end]] = place
        return places

    clean = from_the_back(clean_ends)
    return {place: clean[key] for key, place in from_the_back(noisy_ends).items() if key in clean}


def divergence(first: str, second: str) -> float:
    """The edit distance in characters, over the longer length."""
    return Levenshtein.normalized_distance(first, second)


@dataclass(frozen=True)
class Perturbed:
    ids: list[int]
    clean_ids: list[int]
    sources: dict[int, int]  # a noisy place, to the clean place that ends at the same point
    input_divergence: float  # between the whole strings, before any cut to length

    @property
    def untouched(self) -> dict[int, int]:
        return {j: i for j, i in self.sources.items() if self.ids[j] == self.clean_ids[i]}

    @property
    def common_span(self) -> tuple[list[int], list[int]]:
        """The clean and the noisy tokens of the stretch of text that both cover."""
        if not self.sources:
            return self.clean_ids, self.ids
        last = max(self.sources)
        return self.clean_ids[: self.sources[last] + 1], self.ids[: last + 1]

    @property
    def changed(self) -> float:
        """The percentage of the clean tokens in the common span that did not survive."""
        return 100 * (1 - len(self.untouched) / len(self.common_span[0]))


class Passage:
    """One text with its random streams. It and its noisy versions are cut to `length` tokens."""

    def __init__(self, tokenizer: Any, text: str, key: str, length: int | None) -> None:
        self.tokenizer, self.text, self.key, self.length = tokenizer, text, key, length
        ids, self.ends = self._encode(text)
        self.ids = ids[:length]

    def decode(self, ids: Sequence[int]) -> str:
        return self.tokenizer.decode(ids, clean_up_tokenization_spaces=False)

    def token_divergence(self, first: Sequence[int], second: Sequence[int]) -> float:
        return divergence(self.decode(first), self.decode(second))

    def perturb(self, noise: Noise) -> Perturbed:
        if not noise.percent:
            return self._in_place(self.ids)
        if not noise.matched:
            return self._at_rate(noise.kind, noise.percent)
        low, high, tried = 0.0, 100.0, []
        for _ in range(MATCHING_STEPS):
            middle = (low + high) / 2
            tried.append(self._at_rate(noise.kind, middle))
            low, high = (middle, high) if tried[-1].changed < noise.percent else (low, middle)
        return min(tried, key=lambda perturbed: abs(perturbed.changed - noise.percent))

    def _at_rate(self, kind: Kind, percent: float) -> Perturbed:
        match kind:
            case "token":
                return self._in_place(self._substituted_ids(percent))
            case "token-text":
                return self._retokenised(self._substituted_ids(percent))
            case "char":
                text = self._substituted_text(percent)
                ids, ends = self._encode(text)
                return self._cut(ids, align(self.ends, ends), text)
            case "resegment":
                return self._resegmented(self._encode(self._substituted_text(percent))[1])
            case "shuffle":
                return self._in_place(shuffle_window(self.ids, percent, stream(self.key, kind)))
            case "word-shuffle":
                words = shuffle_window(self.text.split(), percent, stream(self.key, kind))
                return self._respaced(" ".join(words))

    def _substituted_ids(self, percent: float) -> list[int]:
        return substitute(self.ids, range(len(self.tokenizer)), percent, stream(self.key, "token"))

    def _substituted_text(self, percent: float) -> str:
        return "".join(substitute(self.text, SYMBOLS, percent, stream(self.key, "char")))

    def _in_place(self, ids: list[int]) -> Perturbed:
        same_places = {place: place for place in range(len(ids))}
        return Perturbed(ids, self.ids, same_places, self.token_divergence(self.ids, ids))

    def _retokenised(self, drawn: list[int]) -> Perturbed:
        text = self.decode(drawn)
        ids = self._encode(text)[0]
        sources = {
            block.b + step: block.a + step
            for block in Levenshtein.editops(drawn, ids).as_matching_blocks()
            for step in range(block.size)
        }
        return self._cut(ids, sources, text)

    def _resegmented(self, cuts: Sequence[int]) -> Perturbed:
        """The clean characters, with a token boundary forced at every cut."""
        ids, ends = [], []
        for start, stop in pairwise(sorted({0, *cuts, len(self.text)})):
            piece_ids, piece_ends = self._encode(self.text[start:stop])
            ids += piece_ids
            ends += [start + end for end in piece_ends]
        if self.decode(ids) != self.decode(self._encode(self.text)[0]):
            raise ExperimentError(
                "This tokenizer changes a text that it reads in pieces, so the noise `resegment`"
                " cannot be made. Leave it out, or use a model with a byte-level tokenizer."
            )
        return self._cut(ids, align(self.ends, ends), self.text)

    def _respaced(self, text: str) -> Perturbed:
        """For a text whose white space may have moved, places count the other characters."""

        def inked(whole: str, ends: Sequence[int]) -> list[int]:
            before = [0, *accumulate(int(not character.isspace()) for character in whole)]
            return [before[end] for end in ends]

        ids, ends = self._encode(text)
        return self._cut(ids, align(inked(self.text, self.ends), inked(text, ends)), text)

    def _cut(self, ids: list[int], sources: dict[int, int], text: str) -> Perturbed:
        ids = ids[: self.length]
        if len(ids) < 2:
            raise ExperimentError("Noise left one token of a text. Raise `min_words`.")
        # Up to the first change the texts are one, however ties among later tokens were broken.
        same = Prefix.similarity(ids, self.ids)
        kept = {place: place for place in range(same)}
        kept |= {
            j: i for j, i in sources.items() if same <= j < len(ids) and same <= i < len(self.ids)
        }
        return Perturbed(ids, self.ids, kept, divergence(self.text, text))

    def _encode(self, text: str) -> tuple[list[int], list[int]]:
        """Token ids, and the character at which each ends."""
        encoded = self.tokenizer(
            text, add_special_tokens=False, return_offsets_mapping=True, verbose=False
        )
        return encoded["input_ids"], [end for _, end in encoded["offset_mapping"]]
