"""From the columns that a corpus metric names to the counts that it sums."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from harness.claims.filters import level_text, readings
from harness.claims.metrics import Metric
from harness.errors import ClaimError, KeyPath, listing, unknown
from harness.jobs import Level
from harness.stats import metrics
from harness.stats.corpus import Counts
from harness.tables.table import Table
from harness.verdicts.rows import Rows

MAX_CLASSES = 5000


def complete(metric: Metric, table: Table, rows: Rows) -> NDArray[np.bool_]:
    """Which rows have all that the metric needs. An empty output is an output."""
    if metric.bleu or metric.chrf:
        return np.any([table.factor(name).codes[rows] >= 0 for name in metric.against], axis=0)
    # Among numbered classes, n/a is a gap. Among named ones it may be a class.
    filled = [
        table.factor(name).codes[rows] >= 0
        if metric.against and table.is_text(name)
        else np.isfinite(table.numbers(name)[rows])
        for name in metric.columns
    ]
    return np.all(filled, axis=0)


def counts_of(
    metric: Metric, table: Table, rows: Rows, bounds: tuple[float, float], at: KeyPath
) -> Counts:
    if metric.per:
        return _quotient(metric, table, rows, bounds, at)
    if metric.f1 or metric.macro_f1:
        return _f1(metric, table, rows, at)
    texts = (table.data[name].take(rows).cast(pa.large_string()) for name in metric.columns)
    counts = [
        _ngram_counts(metric.kind, metric.tokenizer, output or "", tuple(filter(None, references)))
        for output, *references in zip(*(column.to_pylist() for column in texts), strict=True)
    ]
    return (metrics.bleu if metric.bleu else metrics.chrf)(np.array(counts, dtype=np.float64))


def _quotient(
    metric: Metric, table: Table, rows: Rows, bounds: tuple[float, float], at: KeyPath
) -> Counts:
    name, per_name = metric.columns
    amounts, per = (table.numbers(column)[rows] for column in metric.columns)

    def refuse(wrong: NDArray[np.bool_], problem: str) -> None:
        if wrong.any():
            raise ClaimError(f"In data row {rows[wrong][0] + 1}, {problem}.", at)

    refuse(per < 0, f"'{per_name}' is negative, so it is no count")
    if metric.rate:
        with np.errstate(invalid="ignore"):
            outside = (amounts < bounds[0] * per) | (amounts > bounds[1] * per)
        refuse(outside, f"'{name}' per '{per_name}' is outside its bounds")
        return metrics.rate(amounts, per, bounds)
    fix = f"`{metric.kind}` takes the negative log-likelihood in nats, summed over the row"
    refuse(amounts < 0, f"'{name}' is negative. {fix}")
    if metric.bits:
        return metrics.rate(amounts / math.log(2), per, (0, math.inf))
    return metrics.perplexity(amounts, per)


def _f1(metric: Metric, table: Table, rows: Rows, at: KeyPath) -> Counts:
    factors = [table.factor(name) for name in metric.columns]
    names = [[_class_name(level) for level in factor.levels] for factor in factors]
    classes = {name: code for code, name in enumerate(sorted({*names[0], *names[1]}))}
    predicted, actual = (
        np.array([classes[name] for name in own])[factor.codes[rows]]
        for own, factor in zip(names, factors, strict=True)
    )
    # A built-in experiment names both columns alike, and may so far hold only some classes.
    if table.declared is None:
        times = zip(classes, np.bincount(predicted).tolist(), strict=False)
        _require_same_classes(metric, {name: n for name, n in times if n}, names[1], at)
        if metric.positive and _class_name(metric.positive) not in classes:
            raise ClaimError(unknown("class", metric.positive, classes), at)
    if metric.positive:
        positive = classes.get(_class_name(metric.positive), -1)
        return metrics.f1(1.0 * (predicted == positive), 1.0 * (actual == positive))
    if len(classes) > MAX_CLASSES:
        raise ClaimError(f"Macro F1 takes at most {MAX_CLASSES:,} classes.", at)
    return metrics.macro_f1(predicted, actual)


def _class_name(level: Level) -> str:
    """1, 1.0, "1" and true are one class, whichever way each column was stored."""
    meanings = dict(readings(level_text(level)))
    if "truth" in meanings:
        return str(int(meanings["truth"]))
    return level_text(meanings.get("number", level))


def _require_same_classes(
    metric: Metric, predicted: Mapping[str, int], actual: Sequence[str], at: KeyPath
) -> None:
    """A few predictions may be no class at all, such as answers that could not be parsed."""
    strays, folded = set(predicted) - set(actual), {name.casefold() for name in actual}
    is_score = any("." in name and "number" in dict(readings(name)) for name in strays)
    common = 10 * sum(predicted[name] for name in strays) > sum(predicted.values())
    renamed = common and not predicted.keys() >= set(actual)
    if renamed or is_score or folded & {name.casefold() for name in strays}:
        raise ClaimError(
            f"'{metric.columns[0]}' holds {listing(sorted(strays))}, but '{metric.columns[1]}'"
            f" holds {listing(sorted(actual))}. Spell the classes alike in both.",
            at,
        )


# Validating a table and each check on it ask for the same sentences.
@lru_cache(maxsize=1 << 16)
def _ngram_counts(kind: str, tokenizer: str, output: str, references: tuple[str, ...]) -> list[int]:
    return _counter(kind, tokenizer)([output], [[reference] for reference in references])[0]


@cache
def _counter(kind: str, tokenizer: str) -> Callable[..., Any]:
    from sacrebleu.metrics import BLEU, CHRF

    # The method that sacreBLEU's own significance tests resample from.
    return (BLEU(tokenize=tokenizer) if kind == "bleu" else CHRF())._extract_corpus_statistics
