"""Do a printed t and Cohen's d follow from the printed means, SDs and sample sizes?"""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal

from harness.claims.printed import AuditEntry, PrintedTest, Rounded
from harness.results import AuditFinding

Span = tuple[float, float]
_FORMS = ("sample", "population")


def _spans(first: AuditEntry, second: AuditEntry, effect: Literal["t", "d"]) -> Iterator[Span]:
    """What rounding allows, for either form of SD, with variances pooled and not."""
    (low, high), (other_low, other_high) = (Rounded(str(e.value)).ends for e in (first, second))
    gaps = max(0, low - other_high, other_low - high), max(high - other_low, other_high - low)
    n, m = first.n or 0, second.n or 0
    sds = [Rounded(str(entry.sd)).size for entry in (first, second)]
    for form, pooled in product(_FORMS, (True, False)):
        ends = []
        for gap, end in zip(gaps, (1, 0), strict=True):
            v, w = sds[0][end] ** 2, sds[1][end] ** 2
            if form == "population":
                v, w = v * n / (n - 1), w * m / (m - 1)
            if pooled:
                v = w = ((n - 1) * v + (m - 1) * w) / (n + m - 2)
            spread = math.sqrt(v / n + w / m if effect == "t" else (v + w) / 2)
            ends.append(gap / spread if spread else math.inf)
        yield ends[0], ends[1]


def check_effects(
    entry: AuditEntry, test: PrintedTest, values: Sequence[AuditEntry]
) -> Iterator[AuditFinding]:
    assert entry.compares
    first, second = (
        [v for v in values if v.quantity == name and v.sd and (v.n or 0) > 1]
        for name in entry.compares
    )
    pairs = list(product(first, second))
    # Means from two different tables could fit by chance.
    pairs = [pair for pair in pairs if pair[0].source == pair[1].source] or pairs
    compared = " against ".join(entry.compares)
    # With n - 1 degrees of freedom the test is paired, and its SD is not among the printed ones.
    pairs = [(a, b) for a, b in pairs if test.kind == "t" and not a.n == b.n == test.degrees[0] + 1]
    if not pairs:
        text = f"{test.text} ({compared}) is no two-sample t test of printed means, SDs and n."
        yield AuditFinding(kind="effect", status="unchecked", entries=[entry.id], text=text)
        return
    effects: dict[Literal["t", "d"], Rounded | None] = {"t": test.value, "d": test.d}
    for effect, printed in effects.items():
        if printed is None:
            continue
        (least, most), fitting, given = printed.size, [], []
        for a, b in pairs:
            spans, source = list(_spans(a, b, effect)), a.source or a.id
            fitting += [source] if any(low <= most and high >= least for low, high in spans) else []
            given.append(
                f"{min(s[0] for s in spans):.2f} to {max(s[1] for s in spans):.2f} from {source}"
            )
        found = (
            f"fits {' and '.join(fitting)}"
            if fitting
            else f"fits none of the printed means, which give a size of {'; '.join(given)}"
        )
        yield AuditFinding(
            kind="effect",
            status="consistent" if fitting else "inconsistent",
            entries=[entry.id],
            text=f"{effect} = {printed.text} for {compared} {found}.",
        )
