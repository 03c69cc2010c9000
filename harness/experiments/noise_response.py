from collections.abc import Iterator, Mapping

from harness.experiment import Column
from harness.experiments._noise import LEVEL, NOISE, TEXT, LevelSweep, divergence_column
from harness.jobs import Job
from harness.measure.causal.jobs import NoisyPass


class NoiseResponse(LevelSweep):
    """How the predictions of a GPT-2 or Llama-style model change as its input is perturbed.

    The output is the most likely next token at every position, decoded. Plain measures compare
    position with position. Aligned ones compare the tokens that end at the same point of the text,
    and are missing where there is none.
    """

    def columns(self) -> Mapping[str, Column]:
        return {
            "text": TEXT,
            "noise": NOISE,
            "level": LEVEL,
            "changed": Column(
                "measure",
                "The percentage of clean tokens that did not survive, where both texts reach.",
                bounds=(0, 100),
            ),
            "nll": Column(
                "measure", "Nats per token of the noisy text, on its own tokens.", bounds=(0, None)
            ),
            "nll_rise": Column("measure", "`nll` minus that of the clean text."),
            "untouched_nll_rise": Column(
                "measure", "The rise on the targets that survived. Missing where none did."
            ),
            "kl": Column("measure", "Mean KL(clean || noisy), in nats.", bounds=(0, None)),
            "aligned_kl": Column("measure", "The same at aligned positions.", bounds=(0, None)),
            "input_divergence": divergence_column(
                "the whole text and the noisy string, or the tokens read for noise on ids"
            ),
            "aligned_input_divergence": divergence_column("the inputs as far as both reach"),
            "output_divergence": divergence_column("the outputs"),
            "aligned_output_divergence": divergence_column("the outputs at aligned positions"),
        }

    def jobs(self) -> Iterator[Job]:
        for passages, noise, labels in self.conditions():
            yield NoisyPass(
                passages=passages, noise=noise, labels=labels, units=passages.block.places
            )


EXPERIMENT = NoiseResponse
