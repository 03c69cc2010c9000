"""Invented parallel text, and tiny translation models with their own kinds of tokenizer."""

import io
import json
import random

import sentencepiece
import torch
import transformers

from tests.tiny_models import WORDS, save_texts, sentences

GENERA = {"north": ["n1", "n2", "n3"], "south": ["s1", "s2", "s3"]}
LANGUAGES = [column for columns in GENERA.values() for column in columns]
FACTS = {
    column: {"name": column, "script": "Latn", "family": "invented", "genus": genus}
    for genus, columns in {**GENERA, "key": ["key"]}.items()
    for column in columns
}


def translated(text, column):
    """Each genus drops its own half of the words, and each language respells a few more."""
    genus = FACTS[column]["genus"]
    words = [word for word in text.split() if WORDS.index(word) % 2 == (genus == "north")]
    spelling = dict(zip(random.Random(column).sample(WORDS, 4), WORDS, strict=False))
    return " ".join([*(spelling.get(word, word) for word in words), "."])


def parallel_columns(count=150):
    keys = list(dict.fromkeys(sentences(count, shortest=6, longest=12)))
    return {
        "key": keys,
        "article": [f"a{row // 5}" for row in range(len(keys))],
        **{column: [translated(key, column) for key in keys] for column in LANGUAGES},
    }


def save_parallel(folder, columns):
    """The parameters that name this data set."""
    path = save_texts(folder, test=columns)
    return {"dataset": path, "key_column": "key", "article_column": "article", "facts": FACTS}


def save_translator(folder, layout):
    folder.mkdir(parents=True)
    tokenizer = {"marian": _marian, "m2m100": _m2m100, "nllb": _nllb}[layout](folder)
    config = transformers.AutoConfig.for_model(
        "marian" if layout == "marian" else "m2m_100",
        # M2M100's tokenizer does not count its language codes.
        vocab_size=len(tokenizer) + (100 if layout == "m2m100" else 0),
        d_model=32,
        max_position_embeddings=128,
        init_std=0.2,
        pad_token_id=tokenizer.pad_token_id,
        eos_token_id=tokenizer.eos_token_id,
        decoder_start_token_id=(
            tokenizer.pad_token_id if layout == "marian" else tokenizer.eos_token_id
        ),
        **{
            f"{stack}_{name}": value
            for stack in ("encoder", "decoder")
            for name, value in {"layers": 2, "attention_heads": 2, "ffn_dim": 32}.items()
        },
    )
    with torch.random.fork_rng():
        torch.manual_seed(0)
        transformers.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def _pieces(folder, first_entries):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(sentences(200)),
        model_writer=model,
        model_type="word",
        vocab_size=len(WORDS) + 3,
        num_threads=1,
        minloglevel=2,
    )
    (folder / "pieces.spm").write_bytes(model.getvalue())
    entries = [*first_entries, *(f"▁{word}" for word in WORDS)]
    (folder / "pieces.json").write_text(json.dumps({entry: i for i, entry in enumerate(entries)}))
    return str(folder / "pieces.spm"), str(folder / "pieces.json")


def _marian(folder):
    model, vocabulary = _pieces(folder, ["</s>", "<unk>", "<pad>", ">>deu<<", ">>fra<<"])
    return transformers.MarianTokenizer(model, model, vocabulary)


def _m2m100(folder):
    model, vocabulary = _pieces(folder, ["<s>", "<pad>", "</s>", "<unk>"])
    return transformers.M2M100Tokenizer(vocabulary, model)


def _nllb(folder):
    entries = ["<s>", "<pad>", "</s>", "<unk>", "▁", *sorted(set("".join(WORDS)))]
    return transformers.NllbTokenizer(vocab={entry: i for i, entry in enumerate(entries)})
