"""The benchmark experiments, against transformers run on one example at a time."""

import datasets
import pytest
import torch
import transformers

from harness.access.sampling import content_hash
from harness.experiments.multiple_choice import MultipleChoice
from harness.experiments.text_classification import TextClassification
from harness.experiments.text_likelihood import TextLikelihood
from harness.jobs import ExperimentError
from harness.measure.evaluation.answers import right_choices
from harness.measure.evaluation.labels import match_labels
from tests.direct import table_of
from tests.project import claim
from tests.tiny_models import save_model, save_texts, sentences

TEXTS = [*sentences(23), "naïve </s> café " + " ".join(sentences(9, seed=1))]


@pytest.fixture(scope="module")
def causal(tmp_path_factory):
    folder = tmp_path_factory.mktemp("causal")
    return [save_model(folder / layout, layout, layers=1) for layout in ("gpt2", "llama")]


def plain_losses(path):
    network = transformers.AutoModelForCausalLM.from_pretrained(path).requires_grad_(False)
    tokenizer = transformers.AutoTokenizer.from_pretrained(path)

    def losses(ids):
        ids = torch.tensor(ids)
        return -network(ids[None, :-1]).logits[0].log_softmax(1)[range(len(ids) - 1), ids[1:]]

    return losses, lambda text: tokenizer(text, split_special_tokens=True)["input_ids"]


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    return save_texts(tmp_path_factory.mktemp("texts"), test={"text": [*TEXTS, " "]})


def test_every_token_is_scored_once(causal, texts):
    table = table_of(TextLikelihood(models=causal, dataset=texts, texts=24))
    for path in causal:
        losses, encode = plain_losses(path)
        own = table[table.model == path].set_index("text")
        for text in TEXTS:
            row, ids = own.loc[content_hash(text)], encode(text)
            assert row.nll == pytest.approx(float(losses([0, *ids]).sum()), rel=1e-5)
            counts = len(ids), len(text.split()), len(text.encode())
            assert (row.tokens, row.words, row.bytes) == counts


@pytest.mark.parametrize("stride", [1, 5, None])
def test_a_long_text_is_read_in_windows(causal, texts, stride):
    settings = {"texts": 1, "min_words": 30, "window": 16, "stride": stride}
    table = table_of(TextLikelihood(models=causal[:1], dataset=texts, **settings))
    losses, encode = plain_losses(causal[0])
    ids, scored = [0, *encode(TEXTS[-1])], {}
    for end in [*range(17, len(ids), stride or 16), len(ids)]:
        scored = dict(enumerate(losses(ids[end - 17 : end]).tolist(), end - 16)) | scored
    assert table.nll[0] == pytest.approx(sum(scored.values()), rel=1e-5)


def test_a_claim_compares_perplexities_with_no_code(project, causal, texts):
    models = [{"name": path, "called": name} for path, name in zip(causal, "ab", strict=True)]
    experiment = {
        "uses": "text-likelihood",
        "with": {"models": models, "dataset": texts, "texts": 24},
    }
    check = {"measure": {"perplexity": "nll", "per": "bytes"}, "unit": "text"}
    check["ratio"] = {"model": ["a", "b"]}
    checks = [{**check, "expect": {side: 2}} for side in ("below", "above")]
    found = project.write({"lm": experiment}, claim(*checks)).claim().checks
    assert [(each.verdict, each.units) for each in found] == [("pass", 24), ("fail", 24)]


def test_the_likeliest_choice_is_picked(causal, tmp_path):
    options = [sentences(2 + n % 3, seed=n, shortest=1, longest=4) for n in range(12)]
    columns = {
        "question": TEXTS[:12],
        "choices": [{"text": each} for each in options],
        "answer": ["AB"[n % 2] for n in range(12)],
    }
    data = save_texts(tmp_path, test=columns)
    table = table_of(
        MultipleChoice(models=causal[:1], dataset=data, choices="choices.text", examples=12)
    )
    losses, encode = plain_losses(causal[0])
    expected = []
    for n, choices in enumerate(options):
        prompt = encode(f"Question: {TEXTS[n]}\nAnswer:")
        nll = torch.stack(
            [losses(prompt + encode(f" {c}"))[len(prompt) - 1 :].sum() for c in choices]
        )
        by_length = (nll / torch.tensor([len(choice) for choice in choices])).argmin()
        flags = [int(best == n % 2) for best in (nll.argmin(), by_length)]
        expected.append([float(nll[n % 2]), int(nll.argmin()), *flags, 1 / len(choices)])
    found = table.sort_values("nll")[
        ["nll", "prediction", "correct", "correct_by_length", "chance"]
    ]
    assert found.to_numpy().tolist() == [pytest.approx(row, rel=1e-5) for row in sorted(expected)]


@pytest.mark.parametrize(
    ("answers", "declared", "expected"),
    [
        ([0, 2], None, [0, 2]),
        (["1", "3"], None, [0, 2]),
        (["b", "3"], None, [1, 2]),
        (["no", "yes"], None, [1, 0]),
        ([1, 2], "index", [1, 2]),
        ([1, 2], None, "as index or as position"),
        ([0, 3], None, "points to none"),
        ([-1, -1], None, "points to none"),
    ],
)
def test_answers_are_read_one_way_or_refused(answers, declared, expected):
    choices = [["yes", "no", "maybe"]] * 2
    if isinstance(expected, str):
        with pytest.raises(ExperimentError, match=expected):
            right_choices(answers, choices, declared)
    else:
        assert right_choices(answers, choices, declared) == expected


@pytest.mark.parametrize("columns", [["text"], ["text", "second"]])
def test_classes_are_matched_by_name_whatever_their_numbers(tmp_path, columns):
    orders = {"bert": ["POSITIVE", "NEGATIVE"], "roberta": ["neg", "pos"]}
    models = {
        save_model(
            tmp_path / name, name, classes=2, layers=1, id2label=dict(enumerate(order))
        ): order
        for name, order in orders.items()
    }
    rows = {"text": TEXTS, "second": TEXTS[::-1], "label": [-1, *[0] * 15, *[1] * 8]}
    data = datasets.Dataset.from_dict(rows)
    data = data.cast_column("label", datasets.ClassLabel(names=["neg", "pos"]))
    data.to_parquet(tmp_path / "data" / "test.parquet")
    settings = {"dataset": str(tmp_path / "data"), "column": columns, "examples": 23}
    table = table_of(TextClassification(models=list(models), **settings))
    for path, order in models.items():
        network = transformers.AutoModelForSequenceClassification.from_pretrained(path)
        tokenizer, expected = transformers.AutoTokenizer.from_pretrained(path), []
        for row in list(data)[1:]:
            inputs = tokenizer(
                *(row[column] for column in columns),
                truncation=True,
                max_length=64,
                split_special_tokens=True,
                return_tensors="pt",
            )
            label = ["neg", "pos"][row["label"]]
            prediction = order[network(**inputs).logits.argmax()][:3].lower()
            expected.append([label, prediction, int(label == prediction)])
        own = table[table.model == path][["label", "prediction", "correct"]]
        assert sorted(own.to_numpy().tolist()) == sorted(expected)
    with pytest.raises(ExperimentError, match="only 23 distinct labelled examples"):
        table_of(TextClassification(models=list(models), **settings | {"examples": 24}))


@pytest.mark.parametrize(
    ("classes", "labels", "given", "expected"),
    [
        ("Not-Hate Hate", "hate not_hate", {}, ["not_hate", "hate"]),
        ("LABEL_0 LABEL_1", "0 1", {"LABEL_0": "1", "LABEL_1": "0"}, ["1", "0"]),
        ("a b c", "x y", {"a": "y", "b": None, "c": "x"}, ["y", None, "x"]),
        ("a b c", "x y", {"a": "y", "b": "x", "c": "x"}, ["y", "x", "x"]),
        ("LABEL_0 LABEL_1", "neg pos", {}, None),
        ("0 1", "0 1", {}, None),
        ("NEGATIVE POSITIVE", "0 1", {}, None),
        ("negative neutral positive", "neg pos", {}, None),
        ("spam_free other", "spam other", {}, None),
        ("a b", "x y", {"a": "x"}, None),
        ("a b", "x y", {"a": "x", "b": "z"}, None),
        ("a b", "x y", {"a": "x", "b": "x"}, None),
    ],
)
def test_labels_are_matched_or_refused(classes, labels, given, expected):
    if expected:
        assert match_labels("m", classes.split(), labels.split(), given) == expected
    else:
        with pytest.raises(ExperimentError, match="List the model as"):
            match_labels("m", classes.split(), labels.split(), given)
