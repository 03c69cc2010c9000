from collections.abc import Iterator, Mapping
from itertools import product
from typing import Self

from pydantic import Field, model_validator

from harness.experiment import Column
from harness.experiments._distinct import Distinct
from harness.experiments._encoders import LAYER_COLUMNS, TEXT, Count, ReadingExperiment
from harness.measure.erasure.jobs import Erasure, Method, Ranking, Score

BLOCK = 10


class LayerErasure(ReadingExperiment):
    """How faithful each layer's token ranking is to a classifier.

    At every layer, tokens are ranked by gradient x activation for the predicted class. The top,
    bottom or a random k are erased from the input, and the fall in that class's probability is
    recorded. Special tokens are never erased. The last hidden state has no rows, since the
    classifier reads only its first token. A text of k tokens or fewer has no rows at that k, and
    is counted.
    """

    k: Distinct[Count] = Field((1, 4, 10), description="How many tokens to erase.")
    rankings: Distinct[Ranking] = Field(
        ("top", "bottom", "random"), description="Which tokens to erase."
    )
    methods: Distinct[Method] = Field(
        ("delete", "mask"), description="Close the gap, or fill it with the mask token."
    )
    score: Score = Field(
        "magnitude",
        description="A token's score is the L2 norm of its gradient x activation, or its signed"
        " sum. The sign is unreliable where a classifier is sure.",
    )
    draws: Count = Field(2, description="Random rankings to average for each text.")

    @model_validator(mode="after")
    def _leaves_a_token(self) -> Self:
        if max(self.k) >= self.tokens - 2:
            raise ValueError(
                f"Texts of {self.tokens} tokens hold {self.tokens - 2} that can be erased, and one"
                " must stay. Lower `k` or raise `tokens`"
            )
        return self

    def columns(self) -> Mapping[str, Column]:
        return {
            "text": TEXT,
            "ranking": Column("condition", "A random ranking is the same at every layer.", str),
            "method": Column("condition", "How tokens are erased.", str),
            "k": Column("condition", "How many are erased.", int),
            **LAYER_COLUMNS,
            "drop": Column(
                "measure", "The predicted class's probability before, minus after.", bounds=(-1, 1)
            ),
        }

    def jobs(self) -> Iterator[Erasure]:
        for reading in self.readings(BLOCK):
            for ranking, method, k in product(self.rankings, self.methods, self.k):
                yield Erasure(
                    **reading,
                    ranking=ranking,
                    method=method,
                    k=k,
                    score=None if ranking == "random" else self.score,
                    draws=self.draws if ranking == "random" else 0,
                    labels={"ranking": ranking, "method": method, "k": k},
                )


EXPERIMENT = LayerErasure
