import pytest

from tests.similarity.parallel import parallel_columns, save_parallel
from tests.tiny_models import save_model


@pytest.fixture(scope="session")
def parallel(tmp_path_factory):
    return save_parallel(tmp_path_factory.mktemp("parallel"), parallel_columns())


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    return save_model(tmp_path_factory.mktemp("bert"), "bert", layers=2, initializer_range=0.05)


@pytest.fixture(scope="session")
def t5(tmp_path_factory):
    return save_model(tmp_path_factory.mktemp("t5"), "t5", layers=2)
