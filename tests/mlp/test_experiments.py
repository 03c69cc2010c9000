import datasets
import numpy as np
import pytest
from PIL import Image
from pydantic import ValidationError

from harness.experiments.mlp_prototypes import MlpPrototypes
from harness.experiments.mlp_training import MlpTraining
from harness.jobs import ExperimentError
from harness.running.keys import dependencies
from tests.direct import table_of

COLOURS = {"red": (200, 40, 40), "green": (40, 200, 40), "blue": (40, 40, 200)}
SETTINGS = {
    "dataset": "colours",
    "models": {"plain": {}, "distance": {"head": "offset-l2", "negated": True}},
    "width": 32,
    "rates": [0.1],
    "steps": 30,
    "seeds": 2,
}


def save_colours(folder, *, test_size=(4, 3), test_label=None):
    """Noisy colour swatches, with words for labels."""
    random = np.random.default_rng(0)
    (folder / "colours").mkdir()
    for split, size in {"train": (4, 3), "test": test_size}.items():
        labels = list(COLOURS) * 10
        swatches = [COLOURS[label] + random.integers(-40, 40, (*size, 3)) for label in labels]
        if split == "test" and test_label:
            labels[0] = test_label
        images = [Image.fromarray(swatch.astype(np.uint8)) for swatch in swatches]
        rows = datasets.Dataset.from_dict({"image": images, "label": labels})
        rows.to_parquet(folder / "colours" / f"{split}.parquet")


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")


def test_any_image_data_set_is_learnt(tmp_path):
    save_colours(tmp_path)
    table = table_of(MlpTraining(**SETTINGS, seeds_of={"distance": 3}), data_dir=tmp_path)
    assert table.groupby("model").seed.apply(list).to_dict() == {
        "plain": [0, 1],
        "distance": [0, 1, 2],
    }
    assert (table.accuracy == 100).all()


def test_prototypes_are_named_by_their_labels(tmp_path):
    save_colours(tmp_path)
    table = table_of(MlpPrototypes(**SETTINGS), data_dir=tmp_path)
    assert set(table["class"]) == set(COLOURS)
    assert table.correlation.mean() < -0.5


def test_both_experiments_and_more_seeds_share_their_runs():
    fewer = {job.run for job in MlpPrototypes(**SETTINGS).jobs()}
    more = {job.run for job in MlpTraining(**{**SETTINGS, "seeds": 3}).jobs()}
    assert fewer < more


@pytest.mark.parametrize(
    ("data", "settings", "message"),
    [
        ({"test_size": (5, 3)}, {}, "one size"),
        ({"test_label": "grey"}, {}, "grey, which no training image has"),
        ({}, {"images": 31}, "30 distinct training images"),
        ({}, {"image_column": "label", "label_column": "image"}, "holds no images"),
    ],
)
def test_unsuitable_data_is_refused(data, settings, message, tmp_path):
    save_colours(tmp_path, **data)
    with pytest.raises(ExperimentError, match=message):
        table_of(MlpTraining(**SETTINGS, **settings), data_dir=tmp_path)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"seeds_of": {"plane": 20}}, "Use one of: plain, distance"),
        ({"rates": [0.1, 0.1]}, "repeats"),
        ({"test_split": "train"}, "held-out"),
        ({"models": {"odd": {"head": "offset-l2", "bias": True}}}, "takes no `bias`"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(ValidationError, match=message):
        MlpTraining(**{**SETTINGS, **settings})


def test_the_runner_hands_an_evaluation_its_weights_and_its_images():
    job = next(iter(MlpTraining(**SETTINGS).jobs()))
    assert set(dependencies(job)) == {job.run, job.run.images}
