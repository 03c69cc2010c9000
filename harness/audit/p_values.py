"""Does a printed p-value follow from its printed statistic?"""

import math

from scipy import special

from harness.claims.printed import AuditEntry, PrintedTest
from harness.results import AuditFinding, AuditStatus


def _p_value(test: PrintedTest, size: float, tails: int) -> float:
    match test.kind:
        case "F":
            return float(special.fdtrc(test.degrees[0], test.degrees[1], size))
        case "chi-square":
            return float(special.chdtrc(test.degrees[0], size))
        case "z":
            return tails * float(special.ndtr(-size))
        case "r":
            size = size * math.sqrt(test.degrees[0] / (1 - size**2)) if size < 1 else math.inf
    return tails * float(special.stdtr(test.degrees[0], -size))


def check_p_value(entry: AuditEntry, test: PrintedTest) -> AuditFinding:
    high, low = (_p_value(test, size, entry.tails) for size in test.value.size)
    printed = float(test.p.exact) if test.p else entry.alpha
    if test.p and test.relation == "=":
        fits = low <= test.p.ends[1] and high >= test.p.ends[0]
        significant = None if printed == entry.alpha else printed < entry.alpha
    elif test.relation == "<":
        fits, significant = low < printed, True if printed <= entry.alpha else None
    else:
        fits, significant = high > printed, False if printed >= entry.alpha else None
    flips = not fits and (
        low > entry.alpha if significant else significant is False and high < entry.alpha
    )
    ends = " to ".join(dict.fromkeys(f"{end:.3g}" for end in (low, high)))
    text = f"{test.text}: the statistic gives p = {ends}"
    text += ", which fits." if fits else ", which does not fit."
    text += f" That changes the decision at {entry.alpha:g}." if flips else ""
    status: AuditStatus = "consistent" if fits else "inconsistent"
    return AuditFinding(
        kind="p-value", status=status, entries=[entry.id], text=text, changes_decision=flips
    )
