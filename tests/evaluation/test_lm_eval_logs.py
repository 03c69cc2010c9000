"""Logs laid out as lm-evaluation-harness 0.4.13 writes them."""

import hashlib
import json
import math

import pytest
import sacrebleu
from sklearn.metrics import f1_score

from harness import InputError
from harness.outputs.verification import verify_folder
from tests.project import claim

RUN = "2025-03-01T10-15-30.123456"
A_AND_B = {"model": ["org/a", "org/b"]}


def sample(number, *, filter="none", edition=1, **metrics):
    doc = {
        "q": f"{number} of {edition}",
        "topic": "xy"[number % 2],
        "extra": [[], {}, 3][number % 3],
    }
    choices = range(2 + number % 3)
    return {
        "doc_id": number,
        "doc": doc,
        "target": str(number),
        "arguments": {f"gen_args_{n}": {"arg_0": "Q", "arg_1": {"until": []}} for n in choices},
        "resps": [[["-1.5", "False"]] for _ in choices],
        "filtered_resps": [["-1.5", "False"] for _ in choices] if number % 2 else ["text"],
        "filter": filter,
        "metrics": list(metrics),
        "doc_hash": hashlib.sha256(json.dumps(doc).encode()).hexdigest(),
        "prompt_hash": "0" * 64,
        "target_hash": "0" * 64,
        **metrics,
    }


def save(project, model, task, samples, run=RUN):
    file = project.folder / "logs" / model.replace("/", "__") / f"samples_{task}_{run}.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(each) + "\n" for each in samples))
    return file


def judged(project, table="logs", **check):
    check = {"measure": "acc", "unit": "doc", "expect": {"above": 0}, **check}
    return project.write({"logs": {"table": table}}, claim(check)).claim().checks[0]


def right_on(count, **more):
    return [sample(number, acc=float(number < count), **more) for number in range(50)]


def test_two_models_pair_by_document_across_tasks(project):
    for task, edition in (("arc_easy", 1), ("piqa", 2)):
        save(project, "org/a", task, right_on(29, edition=edition))
        save(project, "org/b", task, right_on(25, edition=edition)[::-1])
    found = judged(project, difference=A_AND_B)
    assert (found.units, found.estimate, found.verdict) == (100, pytest.approx(0.08), "pass")
    assert verify_folder(project.out / "paper") == []
    assert judged(project, difference=A_AND_B, paired=False).verdict == "inconclusive"
    assert judged(project, difference=A_AND_B, where={"task": "piqa", "doc.topic": "x"}).units == 25
    with pytest.raises(InputError, match="'task' varies"):
        judged(project, difference=A_AND_B, unit="doc_id")


def test_the_results_file_names_the_model(project):
    file = save(project, "elsewhere", "piqa", right_on(20))
    file.with_name(f"results_{RUN}.json").write_text('{"model_name": "org/a", "x": NaN}')
    assert judged(project, str(file), where={"model": "org/a"}).estimate == 0.4


def test_other_documents_under_the_same_numbers_are_not_paired(project):
    save(project, "org/a", "piqa", right_on(30))
    save(project, "org/b", "piqa", right_on(20, edition=2))
    with pytest.raises(InputError, match="Document 0 of piqa has another `doc_hash`"):
        judged(project, difference=A_AND_B)


@pytest.mark.parametrize("named", [True, False])
def test_filters_are_not_averaged(project, named):
    samples = right_on(10, filter="strict-match") + right_on(40, filter="flexible-extract")
    save(project, "m", "gsm8k", [{k: s[k] for k in s if named or k != "filter"} for s in samples])
    with pytest.raises(InputError, match="'filter' varies"):
        judged(project)
    assert (
        judged(project, where={"filter": "flexible-extract" if named else "filter 2"}).estimate
        == 0.8
    )


def test_repeated_runs_are_not_averaged(project):
    save(project, "m", "piqa", right_on(10)[:5], run="2025-02-01T09-00-00")
    save(project, "m", "piqa", right_on(10))
    with pytest.raises(InputError, match="'run' varies"):
        judged(project)
    assert judged(project, where={"run": RUN}).estimate == 0.2


def test_logged_ingredients_give_the_corpus_metrics(project):
    numbers = range(1, 21)
    labels, guesses = [n % 2 for n in numbers], [int(n % 3 > 0) for n in numbers]
    references = [f"the cat sat on mat {n}" for n in numbers]
    outputs = [f"the cat sat on {'mat' * (n % 3)} {n}" for n in numbers]
    tasks = {
        "wikitext": [
            {"word_perplexity": [-n * n, 5 * n], "bits_per_byte": [-n * n, 9]} for n in numbers
        ],
        "lambada_openai": [{"perplexity": -n / 10} for n in numbers],
        "mrpc": [{"f1": pair} for pair in zip(labels, guesses, strict=True)],
        "wmt16-de-en": [{"bleu": pair} for pair in zip(references, outputs, strict=True)],
    }
    for task, logged in tasks.items():
        save(project, "m", task, [sample(n, **metrics) for n, metrics in enumerate(logged)])
    expected = [
        ("wikitext", {"perplexity": "nll", "per": "words"}, math.exp(2870 / 1050)),
        ("wikitext", {"bits": "nll", "per": "bytes"}, 2870 / 180 / math.log(2)),
        ("lambada_openai", {"perplexity": "nll", "per": "documents"}, math.exp(1.05)),
        (
            "mrpc",
            {"f1": "prediction", "against": "label", "positive": 1},
            f1_score(labels, guesses),
        ),
        (
            "wmt16-de-en",
            {"bleu": "output", "against": "reference"},
            sacrebleu.corpus_bleu(outputs, [references]).score,
        ),
    ]
    for task, measure, value in expected:
        assert judged(project, measure=measure, where={"task": task}).estimate == pytest.approx(
            value
        )
    for name in ("perplexity", "word_perplexity", "f1", "bleu"):
        with pytest.raises(InputError, match=f"'{name}' is a corpus metric.*Write `measure: "):
            judged(project, measure=name)


def test_a_folder_without_logs_says_what_is_missing(project):
    (project.folder / "logs").mkdir()
    with pytest.raises(InputError, match="--log_samples"):
        judged(project)
