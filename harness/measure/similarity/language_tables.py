"""Rows about pairs of languages, and about one language's neighbours."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from harness.jobs import Context, Output
from harness.measure.similarity.jobs import Language, NeighbourTable, PairTable

IN_SAMPLE = ("svcca", "floor", "cka", "kept_first", "kept_second", "rows")
MIXED = "mixed"

Floats = NDArray[np.float64]


def pairs(jobs: Sequence[PairTable], context: Context) -> Iterator[Output]:
    (job,) = jobs
    output = context.output(job.scores)
    scores = output.artefacts
    first, second = np.triu_indices(len(job.languages), 1)
    facts = {
        fact: np.array([getattr(language, fact) for language in job.languages])
        for fact in ("column", "script", "family", "genus")
    }
    same = {fact: facts[fact][first] == facts[fact][second] for fact in facts}
    comparable = comparable_languages(job.languages)
    held_out = np.nanmean(scores["held_out"], axis=1)
    unknown = scores["unknown_share"]
    yield Output(
        rows={
            "first": facts["column"][first].tolist(),
            "second": facts["column"][second].tolist(),
            "script": np.where(same["script"], facts["script"][first], MIXED).tolist(),
            **{f"same_{fact}": same[fact] for fact in ("script", "family", "genus")},
            "comparable": comparable[first] & comparable[second],
            "held_out": held_out,
            "excess": excess(held_out, len(job.languages)),
            "unknown_share": np.maximum(unknown[first], unknown[second]),
            **{name: scores[name] for name in IN_SAMPLE},
        },
        tallies=output.tallies,
    )


def neighbours(jobs: Sequence[NeighbourTable], context: Context) -> Iterator[Output]:
    (job,) = jobs
    output = context.output(job.scores)
    scores = output.artefacts
    own = [language.column for language in job.languages].index(job.language)
    first, second = np.triu_indices(len(job.languages), 1)
    (mine,) = np.nonzero((first == own) | (second == own))
    others = first[mine] + second[mine] - own
    held_out = scores["held_out"][mine]
    means = np.nanmean(held_out, axis=1)
    ranks = 1 + (means > means[:, None]).sum(axis=1)
    pair, article = np.nonzero(~np.isnan(held_out))
    unknown = scores["unknown_share"]
    yield Output(
        rows={
            "neighbour": [job.languages[other].column for other in others[pair]],
            "genus": [job.languages[other].genus for other in others[pair]],
            "article": scores["articles"][article].tolist(),
            "held_out": held_out[pair, article],
            "rank": ranks[pair],
            "unknown_share": np.maximum(unknown[own], unknown[others])[pair],
            **{name: scores[name][mine][pair] for name in IN_SAMPLE},
        },
        tallies=output.tallies,
    )


def comparable_languages(languages: Sequence[Language]) -> NDArray[np.bool_]:
    """Those in a script that has two genera of two languages each, their own among them."""
    cells = Counter((language.script, language.genus) for language in languages)
    genera = Counter(script for (script, _), size in cells.items() if size > 1)
    return np.array(
        [cells[each.script, each.genus] > 1 and genera[each.script] > 1 for each in languages]
    )


def square(by_pair: Floats, count: int, *, diagonal: float) -> Floats:
    matrix = np.full((count, count), diagonal, dtype=np.float64)
    first, second = np.triu_indices(count, 1)
    matrix[first, second] = matrix[second, first] = by_pair
    return matrix


def excess(by_pair: Floats, count: int) -> Floats:
    """What is left of each pair's score after a least-squares fit of one term per language."""
    totals = square(by_pair, count, diagonal=0).sum(axis=0)
    terms = (totals - totals.sum() / (2 * (count - 1))) / (count - 2)
    first, second = np.triu_indices(count, 1)
    return by_pair - terms[first] - terms[second]
