import pytest

from harness.access.corpus import Corpus, TextBlock, text_blocks
from harness.access.texts import read_block, read_corpus
from harness.jobs import Data, ExperimentError
from tests.direct import DirectContext
from tests.tiny_models import save_texts, sentences

TEXTS = sentences(30)


def corpus_of(folder, columns, **settings):
    return Corpus(data=Data(save_texts(folder, test=columns)), split="test", **settings)


def test_the_sample_ignores_row_order_white_space_and_repeats(tmp_path):
    tidy = corpus_of(tmp_path / "tidy", {"text": TEXTS})
    untidy = corpus_of(tmp_path / "untidy", {"text": [f" {t}\n" for t in TEXTS[::-1]] + TEXTS[:5]})
    assert read_corpus(tidy, DirectContext()) == read_corpus(untidy, DirectContext())


def test_a_seed_changes_the_order_but_not_ids_or_labels(tmp_path):
    columns = {"text": TEXTS, "label": list(range(30))}
    first, second = (
        read_corpus(corpus_of(tmp_path, columns, label_column="label", seed=seed), DirectContext())
        for seed in (0, 1)
    )
    assert first != second
    assert set(first) == set(second)
    assert all(TEXTS[text.label] == text.content for text in first)


def test_more_texts_only_add_blocks(tmp_path):
    corpus, context = corpus_of(tmp_path, {"text": TEXTS}), DirectContext()
    blocks = list(text_blocks(corpus, 25, 10))
    assert blocks[:2] == list(text_blocks(corpus, 20, 10))
    read = [text for block in blocks for text in read_block(block, context)]
    assert read == list(read_corpus(corpus, context)[:25])


def test_short_texts_can_be_left_out(tmp_path):
    corpus = corpus_of(tmp_path, {"text": ["", None, "a b", "a b c", "a b c d"]}, min_words=3)
    assert {text.content for text in read_corpus(corpus, DirectContext())} == {"a b c", "a b c d"}


@pytest.mark.parametrize(
    ("columns", "settings", "message"),
    [
        ({"text": TEXTS[:3]}, {}, "only 3 distinct texts"),
        ({"text": [1, 2]}, {}, "is not text"),
        ({"text": ["a"], "label": [-1]}, {"label_column": "label"}, "class numbers"),
        ({"text": ["a"], "label": ["good"]}, {"label_column": "label"}, "class numbers"),
    ],
)
def test_unsuitable_data_is_named(tmp_path, columns, settings, message):
    with pytest.raises(ExperimentError, match=message):
        read_block(TextBlock(corpus_of(tmp_path, columns, **settings), 0, 5), DirectContext())
