import pytest
from hypothesis import settings

from tests.project import Project

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture
def project(tmp_path, monkeypatch):
    made = Project(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOY_LOG", str(made.log))
    monkeypatch.setenv("HARNESS_CACHE", str(made.cache))
    monkeypatch.delenv("HARNESS_DATA_DIR", raising=False)
    return made
