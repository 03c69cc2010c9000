"""Reading a seeded sample of a text data set."""

from dataclasses import dataclass
from functools import lru_cache

from harness.access.corpus import Corpus, TextBlock
from harness.access.datasets import load_split
from harness.access.sampling import content_hash, content_order
from harness.jobs import Context, ExperimentError, Source


@dataclass(frozen=True)
class Text:
    id: str  # a hash of the content: the same under every seed and in every copy of the data
    content: str  # without the white space around it
    label: int | None = None


def read_block(block: TextBlock, context: Context) -> tuple[Text, ...]:
    corpus = block.corpus
    texts = read_corpus(corpus, context)
    if block.stop > len(texts):
        long_enough = f" of at least {corpus.min_words} words" if corpus.min_words else ""
        raise ExperimentError(
            f"The {corpus.split} split of {corpus.data.name} has only {len(texts):,} distinct"
            f" texts{long_enough}. Ask for no more than that."
        )
    return texts[block.start : block.stop]


def read_corpus(corpus: Corpus, context: Context) -> tuple[Text, ...]:
    """Every text, in the corpus's order. Any prefix is a random sample."""
    return _read(corpus, context.source(corpus.data))


@lru_cache(maxsize=2)
def _read(corpus: Corpus, source: Source) -> tuple[Text, ...]:
    columns = [corpus.column, *filter(None, [corpus.label_column])]
    table = load_split(source, corpus.split, columns).to_dict()
    contents = ["" if content is None else content for content in table[corpus.column]]
    if not all(isinstance(content, str) for content in contents):
        raise ExperimentError(
            f"The column '{corpus.column}' of {source.name} is not text. Name the text column."
        )
    labels = table[corpus.label_column] if corpus.label_column else [None] * len(contents)
    if corpus.label_column and not all(isinstance(label, int) and label >= 0 for label in labels):
        raise ExperimentError(
            f"The column '{corpus.label_column}' in the {corpus.split} split of {source.name} does"
            " not hold class numbers from 0 up. Name a labelled split and its label column."
        )
    return tuple(
        Text(content_hash(contents[row]), contents[row].strip(), labels[row])
        for row in content_order(contents, corpus.seed)
        if len(contents[row].split(maxsplit=corpus.min_words)) >= corpus.min_words
    )
