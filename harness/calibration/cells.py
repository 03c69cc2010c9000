"""One scene at one size: how often its verdict is wrong, and how often it finds a real effect."""

import math
import warnings
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from harness.calibration.designs import Drawn
from harness.calibration.scenes import Scene
from harness.calibration.trials import judged
from harness.results import Verdict
from harness.stats.estimands import Floats

EFFECT = 3.5  # standard errors between the truth and the margin at which power is measured
BCA_UNITS = 50  # beyond this, BCa gets fewer samples in proportion, as it would take most time
POWER_SHARE = 5  # a claim on several intervals is judged anew for its power, on 1 sample in 5
_SAMPLES_AT_ONCE = 250


@dataclass(frozen=True)
class Rates:
    samples: int
    wrong: float
    power: float
    width: float | None = None  # the median, in standard errors; None if open or not one interval


@dataclass(frozen=True)
class Cell:
    scene: str
    units: int
    single: bool  # whether its claim turns on one 95% interval
    limit: float
    methods: dict[str, Rates]  # "default", and "t" and "bca" where they apply
    units_used: float | None = None  # on average, by a claim with looks and a real effect


def simulate(scene: Scene, units: int, samples: int) -> Cell:
    """The margin is the truth, so a pass and a fail are each wrong for a truth a hair away."""
    rng = np.random.default_rng([zlib.crc32(scene.name.encode()), units])
    limit = scene.data.limit
    if scene.single:
        return Cell(
            scene.name, units, scene.single, limit, _of_one_interval(scene, units, samples, rng)
        )
    verdicts = Counter(
        result.verdict
        for drawn in _draws(scene, units, samples, rng)
        for result in judged(scene, units, drawn, drawn.truth)
    )
    effect = EFFECT * scene.data.sd / math.sqrt(units)
    right, used = [], []
    for drawn in _draws(scene, units, math.ceil(samples / POWER_SHARE), rng):
        for result in judged(scene, units, drawn, drawn.truth + effect):
            right.append(result.verdict == ("pass" if scene.expect == "below" else "fail"))
            used += [result.stopping.stopped_at] if result.stopping else []
    rates = Rates(samples, _worse(verdicts), sum(right) / len(right))
    return Cell(
        scene.name,
        units,
        scene.single,
        limit,
        {"default": rates},
        sum(used) / len(used) if used else None,
    )


def _draws(scene: Scene, units: int, samples: int, rng: np.random.Generator) -> Iterator[Drawn]:
    for done in range(0, samples, _SAMPLES_AT_ONCE):
        count = min(samples - done, _SAMPLES_AT_ONCE)
        yield scene.design(scene.data, rng, (count * scene.checks, units))


def _worse(verdicts: Counter[Verdict]) -> float:
    return max(verdicts["pass"], verdicts["fail"]) / verdicts.total()


def _of_one_interval(
    scene: Scene, units: int, samples: int, rng: np.random.Generator
) -> dict[str, Rates]:
    verdicts: Counter[Verdict] = Counter()
    estimates = []
    ends: dict[str, list[Floats]] = defaultdict(list)  # low and high, less the truth
    for drawn in _draws(scene, units, samples, rng):
        results = list(judged(scene, units, drawn, drawn.truth))
        verdicts.update(result.verdict for result in results)
        estimates += [result.checks[0].estimate for result in results]
        intervals = np.array([result.checks[0].interval for result in results], dtype=float)
        for method, found in {"default": intervals.T, **_baselines(drawn, units, rng)}.items():
            ends[method].append(found - drawn.truth)
    error = float(np.nanstd(np.array(estimates, dtype=float)))
    return {
        method: _rates(np.hstack(blocks) / error, verdicts if method == "default" else None)
        for method, blocks in ends.items()
    }


def _baselines(drawn: Drawn, units: int, rng: np.random.Generator) -> dict[str, Floats]:
    found = {}
    # SciPy warns of constant samples, whose NaN ends here count as inconclusive.
    with warnings.catch_warnings(action="ignore"):
        if drawn.plain and drawn.plain.textbook:
            found["t"] = drawn.plain.textbook(*drawn.arrays)
        if drawn.plain and drawn.plain.statistic:
            count = math.ceil(len(drawn.arrays[0]) * BCA_UNITS / units)
            found["bca"] = drawn.plain.bca([a[:count] for a in drawn.arrays], rng.spawn(1)[0])
    return found


def _rates(ends: Floats, verdicts: Counter[Verdict] | None) -> Rates:
    """`ends` are in standard errors from the truth, and NaN where they are open."""
    low, high = ends
    wrong = _worse(verdicts) if verdicts else max((low > 0).mean(), (high < 0).mean())
    power = min((low > -EFFECT).mean(), (high < EFFECT).mean())
    width = float(np.median(np.where(np.isnan(high - low), np.inf, high - low)))
    return Rates(len(low), float(wrong), float(power), width if width < math.inf else None)
