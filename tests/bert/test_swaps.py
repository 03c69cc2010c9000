from collections import Counter

import numpy as np
import pytest
import torch
import transformers
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from harness.access.models import load_tokenizer
from harness.access.texts import read_corpus
from harness.experiments.shift_by_commonness import ShiftByCommonness
from harness.experiments.swap_distances import DistancesAfterSwaps
from harness.experiments.token_pick_counts import TokenPickCounts
from harness.experiments.token_recovery import TokenRecovery
from harness.experiments.token_shifts import ShiftsByPosition
from harness.measure.swaps.least_shifting import token_kind
from tests.direct import DirectContext, table_of
from tests.tiny_models import source_of


class Plain:
    """One text at a time through transformers, with SciPy's distances."""

    def __init__(self, experiment):
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(experiment.model.name)
        self.network = transformers.AutoModel.from_pretrained(experiment.model.name)
        self.network.requires_grad_(False)
        texts = read_corpus(experiment.corpus(), DirectContext())[: experiment.texts]
        self.texts = {text.id: self.tokenizer(text.content)["input_ids"] for text in texts}
        self.vectors = self.network.get_input_embeddings().weight.numpy()
        if (position := experiment.search_position) is not None:
            inputs = torch.full((len(self.vectors), position + 1), self.tokenizer.mask_token_id)
            inputs[:, position] = torch.arange(len(inputs))
            self.vectors = self.network.embeddings(inputs)[:, position].numpy()

    def states(self, ids):
        states = self.network(torch.tensor([ids]), output_hidden_states=True).hidden_states
        return torch.cat(states).double().numpy()

    def neighbour(self, token, metric="cosine", choose=np.nanargmin):
        distances = cdist(self.vectors[[token]], self.vectors, metric)[0]
        distances[[token, *self.tokenizer.all_special_ids]] = np.nan
        return int(choose(distances))

    def shifts(self, ids, metric="cosine"):
        swapped = [ids[0], *(self.neighbour(token, metric) for token in ids[1:-1]), ids[-1]]
        return (self.states(swapped)[0] - self.states(ids)[0])[1:-1]


@pytest.mark.parametrize("search_position", [None, 3])
def test_shifts_and_picks(classifier, reviews, search_position):
    experiment = ShiftsByPosition(
        model=classifier, dataset=reviews, texts=3, picks=2, search_position=search_position
    )
    plain, table = Plain(experiment), table_of(experiment)
    for text, ids in plain.texts.items():
        rows, shifts = table[table["text"] == text], plain.shifts(ids)
        for name, order in {"l1": 1, "l2": 2, "linf": np.inf}.items():
            sizes = np.linalg.norm(shifts, order, axis=1)
            assert_allclose(rows[f"shift_{name}"], sizes, atol=1e-4)
            assert set(np.flatnonzero(rows[f"picked_{name}"])) == set(sizes.argsort()[:2])


def test_pick_counts_total_the_picks_of_each_sample(classifiers, reviews):
    settings = {"model": classifiers["bert"], "dataset": reviews}
    counts = table_of(TokenPickCounts(**settings, texts=6, samples=2))
    positions = table_of(ShiftsByPosition(**settings, texts=12))
    second = positions[positions["text"].isin(positions["text"].unique()[6:])]
    found = counts[counts["sample"] == 1].set_index("token").sort_values("place")
    assert found["occurrences"].to_dict() == Counter(second["token"])
    assert +Counter(found["picks_l1"].to_dict()) == Counter(second.query("picked_l1 == 1")["token"])
    assert_allclose(found["pick_rate"], second.groupby("token")["picked_l2"].mean()[found.index])
    total = found[["picks_l1", "picks_l2", "picks_linf"]].sum(axis=1)
    assert total.is_monotonic_decreasing
    assert found["picked"].equals(total > 0)


@pytest.mark.parametrize(
    ("word", "kind"),
    [(",", "punctuation"), ("two", "number"), ("3", "number"), ("is", "word")],
)
def test_token_kinds(classifier, word, kind):
    tokenizer = load_tokenizer(source_of(classifier))
    assert token_kind(tokenizer, tokenizer(f"a {word}")["input_ids"][-2]) == kind


def test_distances(classifier, reviews):
    experiment = DistancesAfterSwaps(
        model=classifier,
        dataset=reviews,
        texts=2,
        ranks=[1, 3],
        swaps=["minimal", "maximal"],
        metrics=["cosine", "l2"],
    )
    plain = Plain(experiment)
    groups = table_of(experiment).groupby(["text", "swap", "metric", "rank"])
    assert len(groups) == 16
    for (text, swap, name, rank), rows in groups:
        ids, metric = plain.texts[text], {"l2": "euclidean"}.get(name, name)
        at = 1 + np.linalg.norm(plain.shifts(ids, metric), axis=1).argsort()[rank - 1]
        choose = np.nanargmin if swap == "minimal" else np.nanargmax
        swapped = [*ids[:at], plain.neighbour(ids[at], metric, choose), *ids[at + 1 :]]
        before, after = plain.states(ids), plain.states(swapped)
        here = np.arange(len(ids)) == at
        for row in rows.itertuples():
            kept = {"all": slice(None), "swapped": here, "rest": ~here}[row.positions]
            clean, moved = before[row.layer, kept], after[row.layer, kept]
            distance, norm = np.linalg.norm(moved - clean), np.linalg.norm(clean)
            expected = [
                distance,
                norm,
                distance / norm,
                cdist(clean, moved, "cosine").diagonal().mean(),
            ]
            assert_allclose([row.distance, row.norm, row.relative, row.cosine], expected, atol=1e-4)
            assert (row.depth, row.from_top) == (row.layer / 3, 3 - row.layer)


def test_a_random_swap_depends_on_its_text_alone(classifiers, reviews):
    settings = {"model": classifiers["bert"], "dataset": reviews, "swaps": ["minimal", "random"]}
    keys = ["text", "swap", "rank", "positions", "layer"]
    many = table_of(DistancesAfterSwaps(**settings, texts=12)).set_index(keys)["distance"]
    few = table_of(DistancesAfterSwaps(**settings, texts=2), fused=False).set_index(keys)
    assert_allclose(few["distance"], many[few.index], atol=1e-4)
    first = many.xs(("swapped", 0), level=["positions", "layer"]).unstack("swap")
    assert (first["random"] > first["minimal"]).mean() > 0.8


@pytest.mark.parametrize("search_position", [None, 3])
def test_recovery(classifiers, reviews, search_position):
    experiment = TokenRecovery(
        model=classifiers["bert"],
        dataset=reviews,
        texts=3,
        positions=58,
        search_position=search_position,
    )
    plain, table = Plain(experiment), table_of(experiment)
    assert table["top_1"].nunique() > 3
    for row in table.itertuples():
        ids = plain.texts[row.text]
        order = cdist(plain.states(ids)[row.layer, 1:-1], plain.vectors, "cosine").argsort(1)
        own = order == np.array(ids[1:-1])[:, None]
        assert_allclose([row.top_1, row.top_5], [own[:, 0].mean(), own[:, :5].any(1).mean()])


def test_commonness(classifiers, reviews):
    experiment = ShiftByCommonness(model=classifiers["bert"], dataset=reviews, bins=4, per_bin=5)
    plain, table = Plain(experiment), table_of(experiment)
    counts = Counter(token for ids in plain.texts.values() for token in ids[1:-1])
    low, high = np.log1p([min(counts.values()), max(counts.values())])
    assert table.groupby(["entries", "bin"]).size().max() == 5
    assert table.groupby("entries")["junk_neighbour"].any().to_dict() == {
        "all": True,
        "attested": False,
    }
    for row in table.itertuples():
        token, neighbour = plain.tokenizer.convert_tokens_to_ids([row.token, row.neighbour])
        assert row.commonness == pytest.approx((np.log1p(counts[token]) - low) / (high - low))
        assert row.bin <= 4 * row.commonness <= row.bin + 1
        assert row.junk_neighbour == (neighbour not in counts)
        assert row.entries == "attested" or neighbour == plain.neighbour(token)
        before, after = (plain.states([t] * 60)[0, row.position] for t in (token, neighbour))
        assert row.shift == pytest.approx(np.linalg.norm(after - before), abs=1e-4)
