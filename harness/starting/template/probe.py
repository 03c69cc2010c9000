"""An experiment: parameters and a seed in, rows out."""

import random
import statistics


def run(seed: int, noise: str, size: int) -> list[dict[str, str | float]]:
    generator = random.Random(seed)

    def draw() -> float:
        outlier = noise == "heavy-tailed" and generator.random() < 0.1
        return generator.gauss(0, 10 if outlier else 1)

    samples = [[draw() for _ in range(size)] for _ in range(100)]
    centres = {
        "mean": [statistics.fmean(sample) for sample in samples],
        "median": [statistics.median(sample) for sample in samples],
    }
    return [
        {"estimator": name, "error": statistics.fmean(map(abs, found))}
        for name, found in centres.items()
    ]
