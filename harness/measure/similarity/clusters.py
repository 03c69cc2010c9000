"""How well the similarity of languages recovers their genera."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from sklearn.manifold import SpectralEmbedding
from sklearn.metrics import adjusted_rand_score

from harness.access.sampling import stream
from harness.jobs import Context, Output
from harness.measure.similarity.jobs import ClusterTable, Language
from harness.measure.similarity.language_tables import Floats, square


def run(jobs: Sequence[ClusterTable], context: Context) -> Iterator[Output]:
    (job,) = jobs
    output = context.output(job.scores)
    languages, count = job.languages, len(job.languages)
    by_pair = np.nanmean(output.artefacts["held_out"], axis=1)
    genera = [language.genus for language in languages]
    clusters = AgglomerativeClustering(
        len(set(genera)), metric="precomputed", linkage="average"
    ).fit_predict(square(1 - by_pair, count, diagonal=0))
    nearest = [languages[i] for i in square(by_pair, count, diagonal=-np.inf).argmax(axis=1)]
    points = SpectralEmbedding(affinity="precomputed", random_state=0).fit_transform(
        square(output.artefacts["svcca"], count, diagonal=1)
    )
    draw = stream(job.scores.scoring.seed, "genera")
    yield Output(
        rows={
            "language": [language.column for language in languages],
            "name": [language.name for language in languages],
            "script": [language.script for language in languages],
            "family": [language.family for language in languages],
            "genus": genera,
            "x": points[:, 0],
            "y": points[:, 1],
            "cluster": clusters,
            "nearest": [language.column for language in nearest],
            "nearest_in_genus": [int(n.genus == g) for n, g in zip(nearest, genera, strict=True)],
            "rand_index": [adjusted_rand_score(genera, clusters)] * count,
            "p_value": [permutation_p(by_pair, languages, job.permutations, draw)] * count,
        },
        tallies=output.tallies,
    )


def permutation_p(
    by_pair: Floats, languages: Sequence[Language], draws: int, random: np.random.Generator
) -> float:
    """One-sided, for the similarity within genera, with genera shuffled within each script.

    Only pairs in one script count. Shuffling keeps the number that share a genus, so their total
    orders the draws as the within-minus-between difference does.
    """
    _, scripts = np.unique([language.script for language in languages], return_inverse=True)
    _, genera = np.unique([language.genus for language in languages], return_inverse=True)
    matrix = square(by_pair, len(languages), diagonal=0) * (scripts == scripts[:, None])
    by_script = np.argsort(scripts, kind="stable")
    observed = matrix[genera == genera[:, None]].sum()
    shuffled = np.empty_like(genera)
    hits = 0
    for _ in range(draws):
        shuffled[by_script] = genera[np.lexsort((random.random(len(genera)), scripts))]
        hits += matrix[shuffled == shuffled[:, None]].sum() >= observed - 1e-9
    return (int(hits) + 1) / (draws + 1)
