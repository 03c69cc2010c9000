from typing import get_args

import numpy as np
import pytest
import transformers
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, chisquare

from harness.access.sampling import stream
from harness.jobs import ExperimentError
from harness.measure.causal.jobs import Kind, Noise
from harness.measure.causal.noise import (
    SYMBOLS,
    Passage,
    align,
    divergence,
    shuffle_window,
    substitute,
)
from tests.tiny_models import WORDS, byte_tokenizer, sentences

KINDS = get_args(Kind)
TOKENIZER = byte_tokenizer()
LONG = sentences(1, shortest=200, longest=200)[0]
percents = st.integers(1, 100)
keys = st.integers(0, 10**6).map(str)
texts = st.lists(st.sampled_from([*WORDS, "café", "東京", "\n", ""]), min_size=12, max_size=40).map(
    lambda words: " the " + " ".join(words) + " end"
)


@given(percents, keys)
def test_substitution_hits_at_its_rate(percent, key):
    hits = sum(substitute([0] * 5000, [1], percent, stream(key)))
    assert binomtest(hits, 5000, percent / 100).pvalue > 1e-5


def test_a_rate_that_is_one_point_off_would_be_noticed():
    hits = sum(substitute([0] * 50_000, [1], 5, stream(0)))
    assert binomtest(hits, 50_000, 0.04).pvalue < 1e-5 < binomtest(hits, 50_000, 0.05).pvalue


def test_replacements_are_uniform_over_94_symbols_without_space():
    drawn = substitute(" " * 20_000, SYMBOLS, 100, stream(0))
    symbols, counts = np.unique(drawn, return_counts=True)
    assert list(symbols) == [chr(code) for code in range(33, 127)]
    assert chisquare(counts).pvalue > 1e-3


@given(percents, percents, keys)
def test_a_higher_rate_keeps_the_hits_of_a_lower_one(first, second, key):
    low, high = (substitute([-1] * 200, range(9), p, stream(key)) for p in sorted([first, second]))
    assert all(a in (-1, b) for a, b in zip(low, high, strict=True))


@given(percents, st.integers(1, 300), keys)
def test_a_shuffle_stays_inside_a_window_of_its_share(percent, count, key):
    shuffled = shuffle_window(range(count), percent, stream(key))
    moved = [place for place, item in enumerate(shuffled) if item != place]
    window = percent * count // 100
    assert sorted(shuffled) == list(range(count))
    assert not moved or moved[-1] - moved[0] < window
    # A random permutation fixes one item on average, and over eight about once in a million.
    assert len(moved) >= window - 8


def test_windows_start_anywhere_with_equal_chance():
    shuffles = (np.array(shuffle_window(range(20), 50, stream(key))) for key in range(2000))
    moved = np.mean([shuffled != np.arange(20) for shuffled in shuffles], axis=0)
    covering = np.convolve(np.ones(11), np.ones(10)) / 11
    assert moved == pytest.approx(0.9 * covering, abs=0.04)


@pytest.mark.parametrize("kind", ["token", "char"])
def test_a_passage_is_perturbed_at_the_rate_asked_for(kind):
    passages = [Passage(TOKENIZER, LONG, str(key), None) for key in range(20)]
    versions = [passage.perturb(Noise(kind, 10)) for passage in passages]
    rates = [v.changed if kind == "token" else 100 * v.input_divergence for v in versions]
    assert np.mean(rates) == pytest.approx(10, abs=1.2)


@given(texts, st.sampled_from(KINDS), keys)
def test_level_0_is_the_clean_text(text, kind, key):
    passage = Passage(TOKENIZER, text, key, 16)
    perturbed = passage.perturb(Noise(kind, 0))
    assert (perturbed.ids, perturbed.changed, perturbed.input_divergence) == (passage.ids, 0, 0)


@given(texts, st.sampled_from(KINDS), percents, keys)
def test_alignment_is_one_to_one_in_order_and_in_range(text, kind, percent, key):
    perturbed = Passage(TOKENIZER, text, key, 16).perturb(Noise(kind, percent))
    noisy, clean = list(perturbed.sources), list(perturbed.sources.values())
    assert noisy == sorted(noisy) and clean == sorted(set(clean))
    assert set(noisy) <= set(range(len(perturbed.ids)))
    assert set(clean) <= set(range(len(perturbed.clean_ids)))
    assert len(perturbed.ids) <= 16 and 0 <= perturbed.changed <= 100


@given(st.sampled_from(["char", "resegment"]), st.integers(1, 50), keys)
def test_aligned_tokens_are_exactly_those_that_end_equal_stretches_of_text(kind, percent, key):
    passage = Passage(TOKENIZER, LONG[:120], key, None)
    perturbed = passage.perturb(Noise(kind, percent))
    clean, noisy = (
        [len(passage.decode(ids[: place + 1])) for place in range(len(ids))]
        for ids in (passage.ids, perturbed.ids)
    )
    assert perturbed.sources == {j: clean.index(end) for j, end in enumerate(noisy) if end in clean}


def test_only_the_last_byte_of_a_character_aligns_with_its_replacement():
    assert align([2, 3, 3, 3, 6], [2, 3, 6]) == {0: 0, 1: 3, 2: 4}
    assert align([2, 3, 3, 3, 6], [1, 2, 3, 3, 3, 6]) == {1: 0, 2: 1, 3: 2, 4: 3, 5: 4}


@given(texts, percents, keys)
def test_resegmenting_keeps_every_character(text, percent, key):
    passage = Passage(TOKENIZER, text, key, None)
    assert passage.decode(passage.perturb(Noise("resegment", percent)).ids) == text


def test_resegmenting_cuts_where_character_noise_does():
    passage = Passage(TOKENIZER, LONG, "0", None)
    char, cut = (passage.perturb(Noise(kind, 10)).ids for kind in ("char", "resegment"))
    char_ends, cut_ends = (
        set(np.cumsum([len(passage.decode([token])) for token in ids])) for ids in (char, cut)
    )
    assert char_ends <= cut_ends and len(char_ends) > 1.3 * len(passage.ids)


def test_resegmenting_refuses_a_tokenizer_that_would_add_spaces():
    spacing = transformers.GPT2Tokenizer(
        vocab={symbol: place for place, symbol in enumerate([*SYMBOLS, "Ġ"])},
        merges=[],
        add_prefix_space=True,
    )
    with pytest.raises(ExperimentError, match="reads in pieces"):
        Passage(spacing, "the film was fine", "0", 16).perturb(Noise("resegment", 20))


def test_tokenising_again_moves_positions_and_alignment_follows():
    passage = Passage(TOKENIZER, LONG, "0", 128)
    on_ids, again = (passage.perturb(Noise(kind, 20)) for kind in ("token", "token-text"))
    assert any(i != j for j, i in again.sources.items())
    assert all(again.ids[j] == on_ids.ids[i] for j, i in again.sources.items())
    assert len(again.sources) > 64


def test_word_shuffles_drop_the_leading_space_and_still_align():
    passage = Passage(TOKENIZER, " " + LONG, "0", None)
    perturbed = passage.perturb(Noise("word-shuffle", 10))
    shuffled = passage.decode(perturbed.ids)
    assert sorted(shuffled.split(" ")) == sorted(LONG.split()) and shuffled != LONG
    assert 5 < perturbed.changed <= 10.5


@pytest.mark.parametrize("kind", ["token", "char", "shuffle"])
@pytest.mark.parametrize("share", [10, 40])
def test_matched_noise_changes_the_share_of_tokens_asked_for(kind, share):
    for key in "012":
        perturbed = Passage(TOKENIZER, LONG, key, 128).perturb(Noise(kind, share, matched=True))
        assert perturbed.changed == pytest.approx(share, abs=3)


def test_divergence_is_edits_over_the_longer_length():
    assert divergence("kitten", "sitting") == pytest.approx(3 / 7)
