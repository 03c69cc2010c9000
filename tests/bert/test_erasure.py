import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from harness.access.models import load_model
from harness.access.texts import read_corpus
from harness.experiments.layer_erasure import LayerErasure
from harness.measure.encoders.packed import Encoder
from harness.measure.erasure.attribution import attribute
from tests.direct import DirectContext, table_of
from tests.plain.erasure import PlainErasure
from tests.tiny_models import sentences, source_of


@pytest.mark.parametrize(("score", "budget"), [("magnitude", 1), ("signed", 1000)])
def test_attributions_match_captum(classifier, score, budget):
    plain = PlainErasure(classifier, score)
    sequences = plain.tokenise(sentences(6), 60)
    encoder = Encoder(load_model(source_of(classifier), "classifier"), budget=budget)
    pairs = zip(attribute(encoder, sequences), plain.attributions(sequences), strict=True)
    for found, expected in pairs:
        assert np.abs(expected).max() > 0.01
        assert_allclose(found.scores[score], expected, atol=1e-4)


@pytest.mark.parametrize("score", ["magnitude", "signed"])
def test_drops_match_the_plain_version(classifier, reviews, score):
    experiment = LayerErasure(
        model=classifier, dataset=reviews, texts=12, tokens=16, k=[1, 3], score=score
    )
    texts = read_corpus(experiment.corpus(), DirectContext())
    plain = PlainErasure(classifier, score)
    expected = plain.drops(plain.tokenise([text.content for text in texts], 16), experiment.k)
    order = {
        "text": [text.id for text in texts],
        "ranking": ["top", "bottom"],
        "method": ["delete", "mask"],
        "k": [1, 3],
        "layer": [0, 1, 2],
    }
    drops = table_of(experiment).set_index(list(order))["drop"]
    found = drops.reindex(pd.MultiIndex.from_product(order.values()))
    assert_allclose(found, expected.ravel(), atol=1e-5)


def test_rows_do_not_depend_on_fusing_or_on_the_other_texts(classifiers, reviews):
    settings = {"model": classifiers["bert"], "dataset": reviews, "k": [2]}
    keys = ["text", "ranking", "method", "layer"]
    many = table_of(LayerErasure(**settings, texts=12)).set_index(keys)["drop"]
    few = table_of(LayerErasure(**settings, texts=3), fused=False).set_index(keys)["drop"]
    assert_allclose(few, many[few.index], atol=1e-5)


def test_random_erasure_averages_over_all_positions(classifiers, reviews):
    experiment = LayerErasure(
        model=classifiers["bert"],
        dataset=reviews,
        texts=1,
        tokens=6,
        k=[1],
        rankings=["random"],
        methods=["delete"],
        draws=4000,
    )
    plain = PlainErasure(classifiers["bert"])
    (ids,) = plain.tokenise([read_corpus(experiment.corpus(), DirectContext())[0].content], 6)
    before, *after = plain.probabilities([ids, *(ids[:i] + ids[i + 1 :] for i in range(1, 5))])
    drops = before.max() - np.array(after)[:, before.argmax()]
    assert_allclose(table_of(experiment)["drop"], drops.mean(), atol=4 * drops.std() / 4000**0.5)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"k": [58]}, "Lower `k`"),
        ({"k": [1, 1]}, "repeats a level"),
        ({"model": {"name": "m", "fine_tune": {"split": "test"}}}, "which it is fine-tuned on"),
    ],
)
def test_unsound_settings_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        LayerErasure(**{"model": "m", "dataset": "d", **settings})
