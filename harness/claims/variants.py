"""A check repeated over the analysis choices that its `vary` lists."""

import math
from itertools import product
from typing import Any

from harness.claims.checks import Check, Estimate
from harness.claims.parsing import parse
from harness.errors import ClaimError, KeyPath

MAX_VARIANTS = 200


def variants_of(check: Estimate, at: KeyPath) -> dict[str, Check]:
    """One check for each combination of choices, by its label."""
    if not isinstance(check, Check) or not check.vary:
        return {}
    if math.prod(map(len, check.vary.values())) > MAX_VARIANTS:
        raise ClaimError(f"`vary` may give {MAX_VARIANTS} combinations at most.", at)
    written = {key: getattr(check, key) for key in check.model_fields_set - {"vary"}}
    variants = {}
    for values in product(*check.vary.values()):
        choices: dict[str, Any] = dict(zip(check.vary, values, strict=True))
        label = "; ".join(f"{key}: {_text(value)}" for key, value in choices.items())
        if isinstance(choices.get("where"), dict):
            choices["where"] = {**check.where, **choices["where"]}
        variants[label] = parse(Check, {**written, **choices}, at)
    return variants


def _text(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_text(item)}" for key, item in value.items()) or "as written"
    if isinstance(value, list):
        return " ".join(map(_text, value)) or "none"
    return "none" if value is None else str(value)
