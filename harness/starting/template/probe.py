"""An experiment: parameters and a seed in, rows out."""

import random
import statistics


def run(seed: int, noise: str, size: int) -> list[dict[str, str | float]]:
    generator = random.Random(seed)

    def draw() -> float:
        outlier = noise == "heavy-tailed" and generator.random() < 0.1
        return generator.gauss(0, 10 if outlier else 1)

    samples = [[draw() for _ in range(size)] for _ in range(100)]
    return [
        {"estimator": name, "error": statistics.fmean(abs(centre(sample)) for sample in samples)}
        for name, centre in [("mean", statistics.fmean), ("median", statistics.median)]
    ]
