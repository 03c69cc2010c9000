from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from sacrebleu import sentence_chrf

from harness.access.models import load_model
from harness.experiments.fine_tuning_shift import FineTuningShift
from harness.experiments.translation_quality import TranslationQuality
from harness.experiments.translation_similarity import TranslationSimilarity
from harness.jobs import ExperimentError
from harness.measure.similarity.layout import Layout
from harness.measure.similarity.sentences import read_sentences
from harness.measure.similarity.tokens import UNMATCHED, mutual_best
from harness.measure.translation.comparisons import paired_tokens
from harness.measure.translation.translator import examples, translate
from tests.direct import DirectContext, table_of
from tests.similarity.parallel import save_translator
from tests.tiny_models import source_of

pytestmark = pytest.mark.filterwarnings("ignore:Recommended. pip install sacremoses")

SMALL = {"sentences": 45, "directions": 4, "max_directions": 8}
EVERYTHING = {
    "stacks": ["encoder", "decoder"],
    "pairings": ["pooled", "same_token", "cross_attention"],
    "layers": [0, 2],
    "fits": 2,
    **SMALL,
}
OUT_OF_KEY = [("key", "n1"), ("key", "s1")]
INTO_KEY = [("n1", "key"), ("s1", "key")]
LAYOUTS = {
    "t5": {"prompt": "{source} {target}"},
    "marian": {"prompt": ">>{target}<<", "names": {"key": "deu", "n1": "fra", "s1": "deu"}},
    "m2m100": {"prompt": "", "names": {"key": "en", "n1": "de", "s1": "fr"}},
    "nllb": {"prompt": "", "names": {"key": "eng_Latn", "n1": "deu_Latn", "s1": "fra_Latn"}},
}


@pytest.fixture(scope="module")
def models(tmp_path_factory, parallel, t5):
    folder = tmp_path_factory.mktemp("translators")
    return {
        layout: {
            **parallel,
            **settings,
            "model": t5 if layout == "t5" else save_translator(folder / layout, layout),
        }
        for layout, settings in LAYOUTS.items()
    }


def library_inputs(settings, direction, source, target):
    """One example as the library's documentation prepares it."""
    codes = {"src_lang": direction.source_name, "tgt_lang": direction.target_name}
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        settings["model"], **({} if direction.prompt else codes)
    )
    return tokenizer, tokenizer(direction.prompt + source, text_target=target, return_tensors="pt")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_readings_equal_the_librarys_own_pass_over_one_sentence(models, layout):
    settings = models[layout]
    experiment = TranslationSimilarity(**settings, pairs=INTO_KEY, **EVERYTHING)
    job = next(job for job in experiment.jobs() if job.links and job.labels["layer"] == 2)
    encoder, links = job.states[0], job.links[0]
    context = DirectContext()
    outputs = context.run([encoder, replace(encoder, stack="decoder"), links])
    found = [output.artefacts["values"][-output.artefacts["lengths"][-1] :] for output in outputs]

    texts = read_sentences(job.sentences, context).texts
    tokenizer, inputs = library_inputs(
        settings, encoder.direction, texts["n1"][-1], texts["key"][-1]
    )
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(
        settings["model"], attn_implementation="eager"
    )
    with torch.no_grad():
        whole = network(**inputs, output_hidden_states=True, output_attentions=True)
    source = slice(-1 - len(tokenizer.tokenize(texts["n1"][-1])), -1)
    target = slice(-1 - len(tokenizer.tokenize(texts["key"][-1])), -1)
    attention = torch.cat(whole.cross_attentions).mean((0, 1))[target, source]
    assert found[0] == pytest.approx(whole.encoder_hidden_states[2][0, source].numpy(), abs=1e-4)
    assert found[1] == pytest.approx(whole.decoder_hidden_states[2][0, target].numpy(), abs=1e-4)
    assert found[2].tolist() == mutual_best(attention - attention.mean(0)).tolist()
    alone = context.output(encoder).artefacts["values"]
    assert alone == pytest.approx(outputs[0].artefacts["values"], abs=1e-4)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_batched_translations_equal_the_librarys_own(models, layout):
    settings = models[layout]
    (job,) = TranslationQuality(**settings, pairs=INTO_KEY[:1], sentences=4).jobs()
    texts = read_sentences(job.sentences, DirectContext()).texts
    model = load_model(source_of(settings["model"]), "seq2seq")
    wanted = examples(model, job.direction, texts)
    shortest = min(range(4), key=lambda row: wanted[row].target.length)

    tokenizer, inputs = library_inputs(
        settings, job.direction, texts["n1"][shortest], texts["key"][shortest]
    )
    labels = inputs.pop("labels")[0]
    coded = not job.direction.prompt
    ids = model.network.generate(
        **inputs,
        max_new_tokens=coded + int(np.ceil(1.5 * (len(labels) - 1 - coded))) + 2,
        forced_bos_token_id=int(labels[0]) if coded else None,
        forced_eos_token_id=None,
    )
    expected = tokenizer.decode(ids[0, 1 + coded :], skip_special_tokens=True).strip()
    assert translate(model, wanted)[shortest] == expected


def test_quality_is_sacrebleus_chrf(models):
    experiment = TranslationQuality(**models["t5"], pairs=INTO_KEY, sentences=5)
    texts = read_sentences(experiment.sample, DirectContext()).texts
    model = load_model(source_of(experiment.model), "seq2seq")
    outputs = translate(model, examples(model, experiment.direction("s1", "key"), texts))
    table = table_of(experiment).query("source == 's1'")
    for column, candidates in {"chrf": outputs, "copy_chrf": texts["s1"]}.items():
        pairs = zip(candidates, texts["key"], strict=True)
        assert table[column].tolist() == [sentence_chrf(c, [r]).score for c, r in pairs]


@pytest.mark.parametrize("layout", ["t5", "marian"])
def test_the_target_moves_the_top_and_not_the_embeddings(models, layout):
    table = table_of(TranslationSimilarity(**models[layout], pairs=OUT_OF_KEY, **EVERYTHING))
    assert set(table["stack"]) == {"encoder"}
    assert (table.query("layer == 0").distance == 0).all()
    assert (table.query("layer == 2").groupby("pairing").distance.mean() > 1e-4).sum() == 3
    assert set(table.query("pairing != 'cross_attention'").rows) == {45}


def test_a_rewording_can_move_states_more_than_the_target_or_less(models):
    def distances(prompt, reworded):
        settings = models["t5"] | EVERYTHING | {"pairings": ["same_token"], "stacks": ["encoder"]}
        experiment = TranslationSimilarity(
            **settings | {"prompt": prompt}, pairs=OUT_OF_KEY, reworded=reworded
        )
        return table_of(experiment).query("layer == 2").groupby("change").distance.mean()

    slight = distances("{target}" * 9, "{target}" * 9 + ".")
    heavy = distances("a a a a a a a a a {target}", "! ! ! ! ! ! ! ! ! {target}")
    assert slight["wording"] < slight["target"]
    assert heavy["wording"] > heavy["target"]


def test_a_model_that_takes_language_codes_shows_the_sources_effect(models):
    table = table_of(TranslationSimilarity(**models["nllb"], pairs=INTO_KEY, **EVERYTHING))
    distances = table.groupby(["stack", "layer", "pairing"]).distance.mean()
    assert (distances["decoder"][0] == 0).all()
    assert (distances["decoder"][2] > 1e-4).all()
    assert set(distances["encoder"][2].index) == {"pooled", "cross_attention"}


def test_links_pair_the_tokens_that_one_target_token_attends_to():
    def artefacts(values, lengths):
        return {"values": np.array(values), "lengths": np.array(lengths)}

    sides = [artefacts(range(5), [3, 2]), artefacts(range(6), [2, 4])]
    links = [
        artefacts([2, UNMATCHED, 0, 1], [2, 2]),
        artefacts([0, 1, UNMATCHED, 3], [2, 2]),
    ]
    layout = Layout.of(["a", "b"])
    tokens, _ = paired_tokens(sides, links, False, layout, 0)
    assert [side.tolist() for side in tokens] == [[2, 4], [0, 5]]

    links[1] = artefacts([0, 1, 2, UNMATCHED, 0], [3, 2])
    tokens, _ = paired_tokens([sides[0]] * 2, links, True, layout, 0)
    assert [side.tolist() for side in tokens] == [[2, 3], [2, 3]]


def test_an_encoder_that_never_sees_the_target_is_refused_and_not_scored(models):
    with pytest.raises(ValueError, match="never sees the target"):
        TranslationSimilarity(**models["m2m100"], pairs=OUT_OF_KEY, **EVERYTHING)
    prompted = models["m2m100"] | {"prompt": "{target}"}
    with pytest.raises(ExperimentError, match="never sees the target"):
        table_of(TranslationSimilarity(**prompted, pairs=OUT_OF_KEY, **EVERYTHING))


@pytest.mark.parametrize("layout", ["marian", "m2m100", "nllb"])
def test_an_unknown_language_code_is_refused(models, layout):
    settings = models[layout] | {"names": {}}
    with pytest.raises(ExperimentError, match="`names`"):
        table_of(TranslationQuality(**settings, pairs=INTO_KEY, sentences=3))


@pytest.mark.parametrize("layout", ["marian", "m2m100", "nllb"])
def test_other_layouts_can_be_fine_tuned(models, layout):
    experiment = FineTuningShift(
        **models[layout],
        **SMALL,
        languages=["n1"],
        tune_on=["s1"],
        seeds=1,
        steps=2,
        learning_rate=0.1,
    )
    assert (table_of(experiment).token_shift > 1e-5).all()
