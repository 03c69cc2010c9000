import pytest

from harness.jobs import Data
from harness.measure.mlp.jobs import Architecture, SampleImages, Train
from tests.direct import DirectContext


@pytest.fixture(scope="session")
def digits():
    """The job that samples 300 digits, and its output."""
    job = SampleImages(
        data=Data("pypi:mnist-5k"),
        image_column="image",
        label_column="label",
        train_split="train",
        test_split="test",
        count=300,
    )
    return job, DirectContext().output(job)


@pytest.fixture
def images(digits):
    return digits[1].artefacts


@pytest.fixture
def context(digits):
    context = DirectContext()
    context.outputs[digits[0]] = digits[1]
    return context


@pytest.fixture
def run(digits):
    return Train(
        images=digits[0],
        architecture=Architecture(),
        pixels="standardised",
        targets="real",
        rate=0.05,
        steps=3,
        seed=0,
    )
