from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest
import torch
import transformers

from harness.experiments.language_clusters import LanguageClusters
from harness.experiments.language_neighbours import LanguageNeighbours
from harness.experiments.language_similarity import LanguageSimilarity
from harness.jobs import ExperimentError
from harness.measure.similarity.clusters import permutation_p
from harness.measure.similarity.jobs import Language
from harness.measure.similarity.language_tables import comparable_languages, excess
from harness.measure.similarity.tokens import UNMATCHED, mutual_best
from tests.direct import DirectContext, table_of
from tests.plain import svcca as plain
from tests.similarity.parallel import FACTS, LANGUAGES, parallel_columns, save_parallel

WRONG_FACTS = {column: {**facts, "genus": column[-1]} for column, facts in FACTS.items()}


@pytest.fixture(scope="module")
def settings(parallel, bert):
    return {
        **parallel,
        "model": bert,
        "languages": LANGUAGES,
        "layers": [2],
        "alignment_layer": 1,
        "directions": 8,
    }


@pytest.fixture(scope="module")
def pairs(settings):
    both = {"layers": [1, 2], "pairings": ["pooled", "aligned"]}
    return table_of(LanguageSimilarity(**settings | both))


def languages(*cells):
    return [Language(str(i), "", script, "", genus) for i, (script, genus) in enumerate(cells)]


def test_pooled_scores_equal_the_textbook_on_sentences_run_alone(pairs, bert):
    model = transformers.AutoModel.from_pretrained(bert)
    tokenizer = transformers.AutoTokenizer.from_pretrained(bert)

    @torch.no_grad()
    def pooled(text):
        return model(**tokenizer(text, return_tensors="pt"))[0][0, 1:-1].mean(0).double().numpy()

    views = [np.array(list(map(pooled, parallel_columns()[column]))) for column in ("n2", "s1")]
    row = pairs.query("first == 'n2' and second == 's1' and layer == 2 and pairing == 'pooled'")
    assert row.svcca.item() == pytest.approx(plain.svcca(*views), abs=1e-4)
    assert row.cka.item() == pytest.approx(plain.linear_cka(*views), abs=2e-3)
    assert row.kept_first.item() == plain.svd_step(views[0]).shape[1]


def test_a_layer_never_aligns_its_own_tokens(pairs):
    assert set(zip(pairs.pairing, pairs.layer, strict=True)) == {
        ("pooled", 1),
        ("pooled", 2),
        ("aligned", 2),
    }
    assert pairs.rows.max() == 150


def test_planted_genera_are_found_under_both_pairings(pairs):
    means = pairs.query("layer == 2").groupby(["pairing", "same_genus"]).held_out.mean().unstack()
    assert (means[True] - means[False] > 0.2).all()


def test_alignment_finds_the_same_words_at_other_places(settings, bert, tmp_path):
    # Without positions, a word has the same states however its sentence is ordered.
    network = transformers.AutoModel.from_pretrained(bert)
    torch.nn.init.zeros_(network.embeddings.position_embeddings.weight)
    network.save_pretrained(tmp_path / "model")
    transformers.AutoTokenizer.from_pretrained(bert).save_pretrained(tmp_path / "model")
    columns = parallel_columns(60)
    columns["n2"] = [" ".join(reversed(text.split())) for text in columns["n1"]]
    change = {"model": str(tmp_path / "model"), **save_parallel(tmp_path / "data", columns)}
    table = table_of(LanguageSimilarity(**settings | change | {"pairings": ["aligned"]}))
    scores = table.set_index(["first", "second"]).held_out
    assert scores["n1", "n2"] == pytest.approx(1, abs=1e-4)
    assert scores["n1", "s1"] < 0.9


def test_fused_states_equal_those_computed_alone(settings):
    experiment = LanguageSimilarity(**settings | {"pairings": ["pooled", "aligned"]})
    jobs = [scores.states[0] for _, scores in experiment.scores()]
    context = DirectContext()
    for job, fused in zip(jobs, context.run(jobs), strict=True):
        assert (fused.artefacts["states"] == context.output(job).artefacts["states"]).all()


def test_neighbours_agree_with_pairs(settings, pairs):
    table = table_of(LanguageNeighbours(**settings, of=["s1"]))
    means = table.groupby("neighbour")[["held_out", "rank"]].mean()
    for row in pairs.query("layer == 2 and pairing == 'pooled'").itertuples():
        if "s1" in (row.first, row.second):
            other = row.first if row.second == "s1" else row.second
            assert means.held_out[other] == pytest.approx(row.held_out)
    assert means.sort_values("held_out")["rank"].tolist() == [5, 4, 3, 2, 1]


def test_clusters_recover_true_genera_and_not_false_ones(settings):
    true = table_of(LanguageClusters(**settings, permutations=999))
    false = table_of(LanguageClusters(**settings | {"facts": WRONG_FACTS}, permutations=999))
    assert true.rand_index[0] == true.nearest_in_genus.mean() == 1
    # Two of the twenty ways to halve six languages are the true one.
    assert true.p_value[0] == pytest.approx(0.1, abs=0.03)
    assert np.sign(true.x).groupby(true.genus).mean().prod() == -1
    assert false.rand_index[0] < 0 and false.nearest_in_genus.mean() == 0
    assert false.p_value[0] > 0.3


def test_the_permutation_test_matches_enumeration_within_scripts():
    described = languages("Aa", "Ba", "Aa", "Bb", "Ab", "Bb", "Ab", "Bc")
    by_pair = np.random.default_rng(0).random(28)

    def gap(genera):
        frame = pd.DataFrame(combinations(range(8), 2)).assign(score=by_pair)
        same = [
            (genera[i] == genera[j], s) for i, j, s in frame.itertuples(False) if (i - j) % 2 == 0
        ]
        return np.mean([s for w, s in same if w]) - np.mean([s for w, s in same if not w])

    gaps = [
        gap([genus for pair in zip(first, second, strict=True) for genus in pair])
        for first in set(permutations("aabb"))
        for second in set(permutations("abbc"))
    ]
    exact = np.mean(np.array(gaps) >= gap("aaabbbbc") - 1e-12)
    found = permutation_p(by_pair, described, 4000, np.random.default_rng(0))
    assert 0.05 < exact < 0.95
    assert found == pytest.approx(exact, abs=0.025)


def test_a_permutation_test_without_a_hit_is_not_zero():
    described = languages(*(("A", str(i // 5)) for i in range(20)))
    by_pair = np.array([float(a.genus == b.genus) for a, b in combinations(described, 2)])
    assert permutation_p(by_pair, described, 99, np.random.default_rng(0)) == 1 / 100


def test_excess_is_the_residual_of_one_term_per_language():
    by_pair = np.random.default_rng(0).random(21)
    design = np.array([np.isin(range(7), pair) for pair in combinations(range(7), 2)], dtype=float)
    residual = by_pair - design @ np.linalg.lstsq(design, by_pair)[0]
    assert excess(by_pair, 7) == pytest.approx(residual)


def test_comparable_languages_have_relatives_and_strangers_in_their_script():
    described = languages("Aa", "Aa", "Ab", "Ab", "Ac", "Ba", "Ba")
    assert comparable_languages(described).tolist() == [True] * 4 + [False] * 3


def test_only_mutual_preferences_match():
    affinity = torch.tensor([[0.9, 0.1], [0.8, 0.2], [0.0, 0.5]])
    assert mutual_best(affinity).tolist() == [0, UNMATCHED, 1]


def test_a_missing_layer_is_named(settings):
    with pytest.raises(ExperimentError, match=r"no layer 3.*0 to 2"):
        table_of(LanguageSimilarity(**settings | {"layers": [3]}))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"languages": ["deu_Latin", *LANGUAGES]}, "nearest: deu_Latn"),
        ({"languages": ["n1", "n1", "s1", "s2"]}, "once"),
        ({"languages": ["n1", "s1"]}, "four"),
        ({"layers": [1], "pairings": ["aligned"]}, "its own tokens"),
    ],
)
def test_unsound_settings_are_refused(settings, change, message):
    with pytest.raises(ValueError, match=message):
        LanguageSimilarity(**settings | change)
