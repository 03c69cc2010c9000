"""The format of a corpus metric: a measure that is a function of counts summed over rows."""

from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from harness.claims.filters import Names
from harness.experiment import Parameters

# Each metric's name in words, the keys that it needs, and those that it may have.
_KINDS: dict[str, tuple[str, set[str], set[str]]] = {
    "f1": ("F1", {"against", "positive"}, set()),
    "macro_f1": ("macro F1", {"against"}, set()),
    "bleu": ("BLEU", {"against"}, {"tokenizer"}),
    "chrf": ("chrF", {"against"}, set()),
    "perplexity": ("perplexity", {"per"}, set()),
    "bits": ("bits", {"per"}, set()),
    "rate": ("rate", {"per"}, set()),
}


class Metric(Parameters):
    f1: str | None = None
    macro_f1: str | None = None
    bleu: str | None = None
    chrf: str | None = None
    perplexity: str | None = None
    bits: str | None = None
    rate: str | None = None
    against: Names = Field((), min_length=1)
    per: str | None = None
    positive: str | None = None
    tokenizer: Literal["13a", "intl", "zh", "char", "none"] = "13a"

    @model_validator(mode="after")
    def _complete(self) -> Self:
        keys = {key for key in self.model_fields_set if getattr(self, key)}
        if len(keys & _KINDS.keys()) != 1:
            raise ValueError(f"A corpus metric has exactly one of {', '.join(_KINDS)}")
        _, needed, allowed = _KINDS[self.kind]
        if lacking := needed - keys:
            raise ValueError(f"`{self.kind}` needs `{min(lacking)}`")
        if extra := keys - needed - allowed - {self.kind}:
            raise ValueError(f"`{min(extra)}` does not go with `{self.kind}`")
        if self.against[1:] and not (self.bleu or self.chrf):
            raise ValueError(f"`{self.kind}` is scored against one column of labels")
        if len(set(self.columns)) < len(self.columns):
            raise ValueError("Name each column of a metric once")
        return self

    @property
    def kind(self) -> str:
        return next(kind for kind in _KINDS if getattr(self, kind))

    @property
    def columns(self) -> tuple[str, ...]:
        """The scored column first."""
        return getattr(self, self.kind), *([self.per] if self.per else self.against)

    def __str__(self) -> str:
        """Locks record this, so it holds every setting."""
        scored, *others = self.columns
        text = f"{_KINDS[self.kind][0]} of {scored} {'per' if self.per else 'against'} "
        text += " and ".join(others)
        text += f" for class {self.positive}" if self.positive else ""
        return text + (f" with the {self.tokenizer} tokenizer" if self.bleu else "")


def _form(given: Any) -> str:
    return "a metric" if isinstance(given, dict | Metric) else "a column"


Measure = Annotated[
    Annotated[str, Tag("a column")] | Annotated[Metric, Tag("a metric")], Discriminator(_form)
]
