"""Tables that are worked out from stored passes, with no model."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from harness.jobs import Context, Output
from harness.measure.causal.jobs import EntropySlopes, HeadImportance, LayerSimilarity

# Each metric of an ablation, with the column of its fall in hundredths.
GAPS = {"divergence": "divergence_gap", "kl": "kl_gap"}


def layer_similarity(jobs: Sequence[LayerSimilarity], context: Context) -> Iterator[Output]:
    for job in jobs:
        source = context.output(job.noisy_pass)
        similarity = source.artefacts["similarity"]
        text, layer = np.indices(similarity.shape[:2]).reshape(2, -1)
        yield Output(
            rows={
                "text": [source.rows["text"][place] for place in text],
                "layer": layer,
                "similarity": similarity[..., 0].ravel(),
                "aligned_similarity": similarity[..., 1].ravel(),
            }
        )


def entropy_slopes(jobs: Sequence[EntropySlopes], context: Context) -> Iterator[Output]:
    for job in jobs:
        sources = [context.output(noisy_pass) for noisy_pass in job.passes]
        entropy = np.stack([source.artefacts["entropy"] for source in sources]).astype(float)
        levels = [noisy_pass.noise.percent for noisy_pass in job.passes]
        slopes = np.polyfit(levels, entropy.reshape(len(levels), -1), deg=1)[0]
        text, layer, head = np.indices(entropy.shape[1:]).reshape(3, -1)
        yield Output(
            rows={
                "text": [sources[0].rows["text"][place] for place in text],
                "layer": layer,
                "head": head,
                "slope": slopes,
            },
            artefacts={"slopes": slopes.reshape(entropy.shape[1:])},
        )


def mean_slopes(blocks: Sequence[EntropySlopes], context: Context) -> NDArray[np.float64]:
    """(layers, heads), over all the texts of these blocks."""
    return np.concatenate([context.output(job).artefacts["slopes"] for job in blocks]).mean(0)


def head_importance(jobs: Sequence[HeadImportance], context: Context) -> Iterator[Output]:
    for job in jobs:
        blocks = [context.output(ablation).rows for ablation in job.ablations]
        columns = {name: np.concatenate([rows[name] for rows in blocks]) for name in blocks[0]}
        slope = mean_slopes(job.slopes, context)[columns["layer"][0], columns["index"][0]]
        intact = np.stack([columns[metric] for metric in GAPS])
        gaps = np.stack([columns[gap] for gap in GAPS.values()])
        whole, even, odd = (
            gaps[:, texts].mean(1) / intact[:, texts].mean(1)
            for texts in (np.s_[:], np.s_[0::2], np.s_[1::2])
        )
        of_head = {name: columns[name][0].item() for name in ("head", "layer", "index")}
        of_head |= {"slope": slope, "steepness": abs(slope)}
        yield Output(
            rows={
                **{name: [value] * len(GAPS) for name, value in of_head.items()},
                "metric": list(GAPS),
                "gap_reduction": whole,
                "importance": abs(whole),
                "importance_even": abs(even),
                "importance_odd": abs(odd),
            }
        )
