"""What the rows on causal language models share."""

from typing import Any

from harness.access.texts import read_block
from harness.measure.causal.noise import Passage
from scripts.benchmarks.public import declared, direct_context
from tests.plain import causal as plain

GPT2 = "openai-community/gpt2"
LENGTH = 128
TEXTS = {"model": GPT2, "dataset": "pypi:imdb", "length": LENGTH, "seed": 0}
# GFLOP a token in GPT-2's matrix products.
PROJECT, MERGE, FEED_FORWARD, OUTPUT = (2 * 768 * n / 1e9 for n in (2304, 768, 6144, 50257))
ATTEND = 2 * 768 * LENGTH / 1e9  # two products, each over half of the positions on average
LAYER = PROJECT + ATTEND + MERGE + FEED_FORWARD
PASS = 12 * LAYER + OUTPUT
# Rounding can swap two all but tied tokens, which moves a divergence by up to 0.02.
TOLERANCE, DIVERGENCE_WEIGHT = 1e-3, 0.05


def plainly(uses: str, parameters: dict[str, Any], attention: str) -> tuple[Any, list[Passage]]:
    """The network as transformers loads it, and the texts of the experiment."""
    jobs: Any = declared(uses, parameters).jobs()
    blocks, context = list(dict.fromkeys(job.passages for job in jobs)), direct_context()
    network, tokenizer = plain.load(context.source(blocks[0].model).location, attention)
    return network, [
        Passage(tokenizer, text.content, f"{TEXTS['seed']} {text.id}", each.length)
        for each in blocks
        for text in read_block(each.block, context)
    ]
