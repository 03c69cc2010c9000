import pytest

from harness.measure.causal import predictions
from tests.tiny_models import save_model, save_texts, sentences


@pytest.fixture(scope="package")
def models(tmp_path_factory):
    root = tmp_path_factory.mktemp("causal-models")
    return {
        "gpt2": save_model(root / "gpt2", "gpt2", scale_attn_by_inverse_layer_idx=True),
        "llama": save_model(root / "llama", "llama", head_dim=16),
    }


@pytest.fixture(scope="package")
def dataset(tmp_path_factory):
    texts = sentences(40, seed=3, shortest=30, longest=45)
    return save_texts(tmp_path_factory.mktemp("causal-texts"), test={"text": texts})


@pytest.fixture(autouse=True)
def several_slabs(monkeypatch):
    """A tiny vocabulary would otherwise fit in one."""
    monkeypatch.setattr(predictions, "SLAB_TOKENS", 128)


@pytest.fixture
def settings(models, dataset):
    return {"model": models["gpt2"], "dataset": dataset, "min_words": 8, "length": 24, "texts": 3}
