"""Time to the verdict on one clear claim of each paper, with models and data loaded beforehand.

The harness looks at 10 units and at each doubling. A baseline measures all the planned units and
takes a t interval. The sides must not reach opposite verdicts. The difference is 1 where only one
of them is inconclusive.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import torch
import transformers
from scipy import stats

from harness.measure.causal.jobs import Noise
from harness.measure.similarity.sentences import read_sentences
from scripts.benchmarks import causal, layer_erasure
from scripts.benchmarks.case import Case, Noted, Work
from scripts.benchmarks.mlp_training import PlainTraining
from scripts.benchmarks.public import claim_file, declared, direct_context, judged
from tests.plain import causal as plain_causal
from tests.plain import svcca as plain_svcca

VERDICTS = ["fail", "inconclusive", "pass"]
LOOKS = [10, 20, 40, 80]
SEEDS, STEPS, TEXTS, BATCH = 20, 500, 100, 32
LANGUAGES = ["ces_Latn", "dan_Latn", "deu_Latn", "fin_Latn", "fra_Latn"]
LANGUAGES += ["ita_Latn", "nld_Latn", "pol_Latn", "por_Latn", "spa_Latn"]

Parameters = dict[str, Any]
Test = Callable[[], Any]  # returns one of scipy's test results


@dataclass(frozen=True)
class Paper:
    claim: str
    uses: str
    parameters: Parameters
    check: Parameters
    warm_up: Parameters  # changes that leave little work, and none that the timed run can reuse
    baseline: Callable[[Parameters], Test]
    looks: bool = True


def cases() -> Iterator[Case]:
    for tenths, size in [(1, "small"), (10, "large")]:
        for paper in _papers(tenths):
            yield Case(
                work="Time to a verdict",
                size=paper.claim,
                harness=partial(_harness, paper),
                baselines={"the baseline above, at fixed size": partial(_baseline, paper)},
                tolerance=1,
                part_of=f"Four papers, {size}",
            )


def _papers(tenths: int) -> Iterator[Paper]:
    images, tokens, length, sentences = 100 * tenths, 6 * tenths, round(12.8 * tenths), 15 * tenths
    models = {"ReLU2-Neg": {"output": "relu", "negated": True}, "ReLU2": {"output": "relu"}}
    yield Paper(
        f"ReLU2 collapses: {SEEDS} seeds of {STEPS} steps on {images:,} images",
        "mlp-training",
        {"dataset": "ylecun/mnist", "images": images, "models": models, "pixels": ["raw"]}
        | {"rates": [0.001], "steps": STEPS, "seeds": SEEDS},
        {"measure": "accuracy", "unit": "seed", "difference": {"model": list(models)}}
        | {"paired": False, "expect": {"above": 10}},
        {"steps": 1, "seeds": 1},
        _collapse,
    )
    yield Paper(
        f"Top tokens matter more than bottom ones: {TEXTS} x {tokens} tokens",
        "layer-erasure",
        {"model": layer_erasure.MODEL, "dataset": "pypi:imdb", "texts": TEXTS, "tokens": tokens}
        | {"rankings": ["top", "bottom"], "k": [tenths]},
        {"measure": "drop", "unit": "text", "difference": {"ranking": ["top", "bottom"]}}
        | {"pool": ["method", "layer"]},
        {"texts": 1, "tokens": tokens + 1},
        _erasure,
    )
    yield Paper(
        f"5% character noise does more than token noise: {TEXTS} x {length} tokens",
        "noise-response",
        causal.TEXTS | {"texts": TEXTS, "length": length, "noise": {"char": [5], "token": [5]}},
        {"measure": "kl", "unit": "text", "difference": {"noise": ["char", "token"]}}
        | {"where": {"level": 5}},
        {"texts": 1, "length": length + 1},
        _noise,
    )
    # Languages are few and all in play at once, so this claim cannot stop early.
    yield Paper(
        f"Languages are alike: {len(LANGUAGES)} languages x {sentences} sentences",
        "language-similarity",
        {"model": "google-bert/bert-base-multilingual-cased", "languages": LANGUAGES}
        | {"layers": [12], "sentences": sentences, "max_words": 20, "per_article": 2}
        | {"directions": 2, "max_directions": sentences // 5},
        {"measure": "svcca", "unit": {"pair": ["first", "second"]}, "expect": {"above": 0.4}},
        {"languages": LANGUAGES[:4], "sentences": 16, "max_directions": 3},
        _similarity,
        looks=False,
    )


def _harness(paper: Paper) -> Work:
    experiment = {"uses": paper.uses, "with": paper.parameters}
    judged(claim_file(experiment | {"with": paper.parameters | paper.warm_up}, [paper.check]))
    path = claim_file(experiment, [paper.check], looks=LOOKS if paper.looks else [])

    def verdict() -> Noted:
        (claim,) = judged(path).claims
        note = f" at {claim.stopping.stopped_at}" if claim.stopping else ""
        return Noted(VERDICTS.index(claim.verdict), f" ({claim.verdict}{note})")

    return verdict


def _baseline(paper: Paper) -> Work:
    test, margin = paper.baseline(paper.parameters), paper.check.get("expect", {}).get("above", 0)

    def verdict() -> Noted:
        low, high = test().confidence_interval()
        found = "pass" if low > margin else "fail" if high < margin else "inconclusive"
        return Noted(VERDICTS.index(found), f" ({found})")

    return verdict


def _collapse(parameters: Parameters) -> Test:
    plainly = PlainTraining(parameters)
    inputs = plainly.scaled(plainly.images["test_pixels"])
    targets = torch.tensor(plainly.images["test_targets"])
    negated = np.array([run.architecture.negated for run in plainly.runs])

    def test() -> Any:
        right = (network(inputs).argmax(1) == targets for network in plainly.networks())
        scores = np.array([100 * each.double().mean().item() for each in right])
        return stats.ttest_ind(scores[negated], scores[~negated], equal_var=False)

    return test


def _erasure(parameters: Parameters) -> Test:
    plain, texts = layer_erasure.plainly(parameters)
    plain.drops(plain.tokenise(texts[:1], parameters["tokens"]), [1])

    def test() -> Any:
        drops = plain.drops(plain.tokenise(texts, parameters["tokens"]), parameters["k"])
        return stats.ttest_rel(*drops.mean(axis=(2, 3, 4)).T)

    return test


def _noise(parameters: Parameters) -> Test:
    network, passages = causal.plainly("noise-response", parameters, "sdpa")

    def kls(passage: Any) -> np.ndarray:
        noisy = [passage.perturb(Noise(kind, 5)).ids for kind in ("char", "token")]
        return plain_causal.distances(network, passage.tokenizer, passage.ids, noisy)[:, 1]

    kls(passages[0])
    return lambda: stats.ttest_rel(*np.array(list(map(kls, passages))).T)


def _similarity(parameters: Parameters) -> Test:
    experiment: Any = declared("language-similarity", parameters)
    context = direct_context()
    texts = read_sentences(experiment.sample, context).texts
    folder = context.source(experiment.wanted_model).location
    network = transformers.AutoModel.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)

    @torch.inference_mode()
    def pooled(sentences: Any) -> np.ndarray:
        order, means = np.argsort(list(map(len, tokenizer(list(sentences))["input_ids"]))), []
        for start in range(0, len(order), BATCH):
            chosen = [sentences[place] for place in order[start : start + BATCH]]
            batch = tokenizer(chosen, padding=True, return_tensors="pt")
            rows = zip(network(**batch)[0], batch["attention_mask"].sum(1), strict=True)
            means += [states[1 : length - 1].mean(0) for states, length in rows]
        return torch.stack(means).numpy()[order.argsort()]

    def test() -> Any:
        kept = parameters["max_directions"]
        sides = [plain_svcca.svd_step(pooled(texts[name]))[:, :kept] for name in LANGUAGES]
        pairs = combinations(sides, 2)
        return stats.ttest_1samp([plain_svcca.canonical_correlations(*p).mean() for p in pairs], 0)

    pooled(texts[LANGUAGES[0]][:2])
    return test
