from collections import Counter
from dataclasses import replace

import pandas as pd
import pytest

from harness.experiments._languages import ntrex_languages
from harness.experiments.translation_quality import TranslationQuality
from harness.jobs import ExperimentError
from harness.measure.similarity import ntrex_articles
from harness.measure.similarity.sentences import read_sentences
from tests.direct import DirectContext
from tests.similarity.parallel import parallel_columns, save_parallel
from tests.tiny_models import save_texts


def read(**settings):
    experiment = TranslationQuality(model="unused", pairs=[("n1", "key")], **settings)
    return read_sentences(experiment.sample, DirectContext())


def test_row_order_and_surrounding_space_do_not_matter(parallel, tmp_path):
    other = pd.DataFrame(parallel_columns()).sample(frac=1, random_state=0)
    other["key"] += " \r"
    ours, theirs = read(**parallel), read(**save_parallel(tmp_path, other.to_dict("list")))
    assert (ours.articles, ours.texts) == (theirs.articles, theirs.texts)


def test_limits_hold_and_rows_stay_together(parallel):
    sample = read(**parallel, sentences=20, min_words=8, max_words=10, per_article=2)
    columns = parallel_columns()
    rows = set(zip(columns["article"], columns["key"], columns["n1"], strict=True))
    assert set(zip(sample.articles, sample.texts["key"], sample.texts["n1"], strict=True)) <= rows
    assert len(sample.articles) == 20
    assert max(Counter(sample.articles).values()) == 2
    assert {len(text.split()) for text in sample.texts["key"]} == {8, 9, 10}


def test_a_row_with_an_empty_cell_is_left_out_and_counted(tmp_path):
    columns = parallel_columns(20)
    columns["n1"][3], columns["n1"][4] = None, " "
    sample = read(**save_parallel(tmp_path, columns))
    assert set(columns["key"]) - set(sample.texts["key"]) == set(columns["key"][3:5])
    assert len(sample.tallies["rows left out for an empty cell"]) == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [({"sentences": 999}, "only 150 sentences"), ({"article_column": None}, "`article_column`")],
)
def test_unusable_data_is_refused(parallel, change, message):
    with pytest.raises(ExperimentError, match=message):
        read(**parallel | change)


def test_documents_are_cut_into_sentences_of_one_article(tmp_path):
    texts = ["One here. Two here!<br /><br />Three", "Four? One here."]
    path = save_texts(tmp_path, test={"eng_Latn": texts})
    wanted = TranslationQuality(
        model="unused", dataset=path, pairs=[("deu_Latn", "eng_Latn")]
    ).sample
    sample = read_sentences(replace(wanted, columns=(), documents=True), DirectContext())
    article = dict(zip(sample.texts["eng_Latn"], sample.articles, strict=True))
    assert sorted(sample.texts["eng_Latn"]) == ["Four?", "One here.", "Three", "Two here!"]
    assert article["Three"] == article["Two here!"] != article["Four?"]


def test_the_ntrex_facts_are_whole():
    assert len(set(ntrex_articles.DIGESTS.split()) - {"/"}) == 1997
    assert ntrex_articles.DIGESTS.count("/") + 1 == 123
    assert (
        ntrex_articles.article_of("Welsh AMs worried about 'looking like muppets'") == "ntrex-001"
    )
    assert ntrex_articles.article_of("Not a sentence of it.") is None
    assert len(ntrex_languages()) == 122
    assert ntrex_languages()["mon_Mong"].script == "Cyrl"
