"""The grid of the calibration: which claim is put to which experiment, on which data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from numpy.random import Generator

from harness.calibration import designs
from harness.calibration.data import BINARY, COLLAPSING, HEAVY, LOGNORMAL, NORMAL, SKEWED, Data
from harness.calibration.designs import Drawn, Size
from harness.errors import InputError, unknown

Design = Callable[[Data, Generator, Size], Drawn]


@dataclass(frozen=True)
class Scene:
    """An interval that misses low passes `below` wrongly, and fails `above` and `between`."""

    kind: str
    design: Design
    data: Data
    units: tuple[int, ...] = (10, 30, 200)
    expect: Literal["above", "below", "between"] = "above"
    checks: int = 1  # each on a sample of its own
    looks: tuple[int, ...] = ()
    # Whether the claim turns on one 95% interval, which then tells its verdict at any margin.
    single: bool = True

    @property
    def name(self) -> str:
        return f"{self.kind}/{self.data.name}"


def _on(kind: str, design: Design, *data: Data, **options: Any) -> list[Scene]:
    return [Scene(kind, design, each, **options) for each in data]


def _claims(kind: str, design: Design, *data: Data, **options: Any) -> list[Scene]:
    return _on(kind, design, *data, single=False, **options)


_ANY = partial(designs.family, parts=10, holds="any")
_MOST = partial(designs.family, parts=7, holds="most", clear=3)
_ALL = partial(designs.family, parts=10, holds="all")
_LOOKS: dict[str, Any] = {"looks": (10, 20, 30, 100), "units": (40, 200), "expect": "below"}
SCENES = [
    *_on("mean", designs.mean, NORMAL, SKEWED, LOGNORMAL, HEAVY, COLLAPSING, BINARY),
    *_on("paired", designs.paired, NORMAL, LOGNORMAL),
    *_on("paired-ties", designs.paired_with_ties, BINARY),
    *_on("independent", designs.independent, COLLAPSING, BINARY),
    *_on("unequal-size", partial(designs.independent, times=4), SKEWED),
    *_on("unequal-variance", designs.unequal_variance, NORMAL, LOGNORMAL),
    *_on("printed", designs.printed, SKEWED),
    *_on("ratio", designs.ratio, SKEWED, units=(10, 200)),
    *_on("paired-ratio", designs.paired_ratio, LOGNORMAL, units=(10, 200)),
    *_on("clustered", designs.clustered, SKEWED, BINARY),
    *_on("crossed", designs.crossed, SKEWED),
    *_on("pairwise", designs.pairwise, LOGNORMAL, units=(10, 50)),
    *_on("sd", designs.sd, NORMAL, LOGNORMAL, HEAVY),
    *_on("sd-difference", designs.sd_difference, SKEWED, units=(10, 200)),
    *_on("median", partial(designs.quantile, share=0.5), LOGNORMAL),
    *_on("quantile-0.9", partial(designs.quantile, share=0.9), HEAVY, units=(50, 200)),
    *_on("median-difference", designs.median_difference, SKEWED, units=(10, 200)),
    *_on("slope-within", designs.slope_within, SKEWED),
    *_on("slope", designs.slope, NORMAL),
    *_on("slope-fanning", designs.fanning_slope, SKEWED, LOGNORMAL),
    *_on("intercept", designs.intercept, SKEWED),
    *_on("pearson", designs.pearson, NORMAL, LOGNORMAL, HEAVY),
    *_on("pearson-difference", designs.pearson_difference, SKEWED, units=(10, 200)),
    *_on("r-squared", designs.r_squared, SKEWED),
    *_on("spearman", designs.spearman, NORMAL),
    *_claims("no-tolerance", designs.mean, SKEWED, expect="between", units=(10, 200)),
    *_claims("8-checks", designs.mean, LOGNORMAL, checks=8, units=(10,)),
    *_claims("all-of-10", _ALL, NORMAL, units=(100,)),
    *_claims("any-of-10", _ANY, LOGNORMAL, expect="below", units=(10, 50)),
    *_claims("any-of-10", _ANY, COLLAPSING, expect="below", units=(10, 20)),
    *_claims(
        "any-of-5-differences",
        partial(designs.any_difference, parts=5),
        LOGNORMAL,
        expect="below",
        units=(10,),
    ),
    *_claims("most-of-7", _MOST, SKEWED, expect="below", units=(20,)),
    *_claims("looks", designs.mean, NORMAL, LOGNORMAL, COLLAPSING, BINARY, **_LOOKS),
    *_claims("looks-3-checks", designs.mean, SKEWED, checks=3, looks=(10, 20), units=(40,)),
]


def chosen(only: Sequence[str]) -> list[Scene]:
    """The scenes of these kinds, on these data or with these whole names; by default, all."""
    names = [(scene.kind, scene.data.name, scene.name) for scene in SCENES]
    known = [name for column in zip(*names, strict=True) for name in column]
    for name in only:
        if name not in known:
            raise InputError(unknown("calibration row", name, known))
    return [s for s, own in zip(SCENES, names, strict=True) if not only or set(own) & set(only)]
