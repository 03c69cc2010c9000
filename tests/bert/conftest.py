import pytest

from tests.tiny_models import save_model, save_texts, sentences


@pytest.fixture(scope="session")
def classifiers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("classifiers")
    classes = {"bert": 2, "distilbert": 2, "roberta": 3}
    return {name: save_model(folder / name, name, classes=n) for name, n in classes.items()}


@pytest.fixture(params=["bert", "distilbert", "roberta"])
def classifier(request, classifiers):
    return classifiers[request.param]


@pytest.fixture(scope="session")
def reviews(tmp_path_factory):
    """Twelve texts of 6 to 20 words."""
    columns = {"text": sentences(12, shortest=6), "label": [0, 1] * 6}
    return save_texts(tmp_path_factory.mktemp("reviews"), test=columns)
