"""Reading parallel sentences with their articles, in an order that their content decides."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from harness.access.datasets import load_split
from harness.access.sampling import content_hash, content_order
from harness.jobs import Context, ExperimentError, Source
from harness.measure.similarity.jobs import Sentences
from harness.measure.similarity.ntrex_articles import article_of

SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|\s*(?:<br\s*/?>|\n)\s*")

Row = Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Sample:
    articles: list[str]
    texts: dict[str, list[str]]  # by column
    tallies: dict[str, list[str]]


def read_sentences(sentences: Sentences, context: Context) -> Sample:
    return _read(sentences, context.source(sentences.data))


@lru_cache(maxsize=4)
def _read(wanted: Sentences, source: Source) -> Sample:
    columns = list(dict.fromkeys([wanted.key_column, *wanted.columns]))
    labels = [wanted.article_column] if wanted.article_column else []
    table = load_split(source, wanted.split, [*columns, *labels]).to_dict()
    for column in columns:
        if not all(isinstance(cell, str | None) for cell in table[column]):
            raise ExperimentError(f"The column '{column}' of {source.name} is not text.")
        table[column] = [(cell or "").strip() for cell in table[column]]
    keys = table[wanted.key_column]
    rows = [
        {column: cells[row] for column, cells in table.items()}
        for row in content_order(keys, wanted.seed)
    ]
    left_out: dict[str, list[str]] = defaultdict(list)
    articles: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        key = row[wanted.key_column]
        if not all(row[column] for column in columns):
            left_out["rows left out for an empty cell"].append(content_hash(key))
        elif (article := _article(row, wanted)) is None:
            left_out["rows left out for an unknown article"].append(content_hash(key))
        else:
            articles[article].append(row)
    if 2 * sum(map(len, left_out.values())) > len(rows):
        raise ExperimentError(
            f"Most rows of {source.name} have an empty cell or no known article. Unless it is"
            " NTREX with English as `key_column`, name its `article_column` or set `documents`."
        )
    chosen = list(islice(_in_order(articles, wanted), wanted.count))
    if len(chosen) < (wanted.count or 1):
        raise ExperimentError(
            f"{source.name} has only {len(chosen):,} sentences within the limits. Ask for fewer"
            " `sentences`, or widen `min_words`, `max_words` or `per_article`."
        )
    return Sample(
        [article for article, _ in chosen],
        {column: [row[column] for _, row in chosen] for column in columns},
        dict(left_out),
    )


def _article(row: Row, wanted: Sentences) -> str | None:
    if wanted.article_column:
        label = row[wanted.article_column]
        return None if label is None else str(label)
    key = row[wanted.key_column]
    return content_hash(key) if wanted.documents else article_of(key)


def _in_order(
    articles: Mapping[str, Sequence[Row]], wanted: Sentences
) -> Iterator[tuple[str, Row]]:
    seen = set()
    for article in sorted(articles, key=lambda name: content_hash(name, wanted.seed)):
        rows = articles[article]
        taken = 0
        for row in _split_documents(rows, wanted) if wanted.documents else rows:
            key = row[wanted.key_column]
            words = len(key.split())
            fits = wanted.min_words <= words <= (wanted.max_words or words)
            if fits and key not in seen and taken != wanted.per_article:
                seen.add(key)
                taken += 1
                yield article, row


def _split_documents(documents: Sequence[Row], wanted: Sentences) -> list[Row]:
    column = wanted.key_column
    pieces = [piece for row in documents for piece in SENTENCE_BREAK.split(row[column])]
    return [{column: pieces[place].strip()} for place in content_order(pieces, wanted.seed)]
