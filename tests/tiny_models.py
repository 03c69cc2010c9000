"""Tiny random models with locally built tokenizers, saved to a folder as a user's would be."""

import random
import string

import pandas as pd
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from harness.access.sources import Locator
from harness.jobs import Model

WORDS = (  # noqa: SIM905
    "the a this that film movie story plot actor scene music ending is was seems felt very quite"
    " not and but with of in good great fine bad dull awful long short two three 2 3 , . !"
).split()

LAYOUTS = {
    "bert": {"hidden_size": 32, "intermediate_size": 64, "max_position_embeddings": 64},
    "distilbert": {"dim": 32, "hidden_dim": 64, "max_position_embeddings": 64},
    "roberta": {"hidden_size": 32, "intermediate_size": 64, "max_position_embeddings": 66},
    "gpt2": {"n_embd": 32, "n_positions": 256},
    "llama": {"hidden_size": 32, "intermediate_size": 64, "num_key_value_heads": 2},
    "t5": {"d_model": 32, "d_kv": 8, "d_ff": 64, "decoder_start_token_id": 1},
}
HEADS = {
    "bert": "AutoModelForMaskedLM",
    "distilbert": "AutoModelForMaskedLM",
    "roberta": "AutoModelForMaskedLM",
    "gpt2": "AutoModelForCausalLM",
    "llama": "AutoModelForCausalLM",
    "t5": "AutoModelForSeq2SeqLM",
}


def sentences(count, *, seed=0, shortest=3, longest=20):
    draw = random.Random(seed)
    return [" ".join(draw.choices(WORDS, k=draw.randint(shortest, longest))) for _ in range(count)]


def word_piece_tokenizer():
    letters = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
    entries = ["[PAD]", "[unused0]", "[unused1]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    vocabulary = dict.fromkeys([*entries, *WORDS, *letters])
    return transformers.BertTokenizer(vocab={entry: i for i, entry in enumerate(vocabulary)})


def byte_tokenizer(template="$A"):
    """Byte-level BPE, which reads any text, with one token for each of WORDS."""
    special = {"bos": "<s>", "pad": "<pad>", "eos": "</s>", "unk": "<unk>", "mask": "<mask>"}
    core = Tokenizer(models.BPE())
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=500,
        special_tokens=list(special.values()),
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    core.train_from_iterator(sentences(200), trainer)
    core.post_processor = processors.TemplateProcessing(
        single=template, special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=core, **{f"{role}_token": token for role, token in special.items()}
    )


def tokenizer_for(layout):
    if layout in ("bert", "distilbert"):
        return word_piece_tokenizer()
    return byte_tokenizer({"roberta": "<s> $A </s>", "t5": "$A </s>"}.get(layout, "$A"))


def save_model(folder, layout, *, classes=None, layers=3, seed=0, **settings):
    """Save one of LAYOUTS, as a classifier if `classes` is given, and return its path as text."""
    tokenizer = tokenizer_for(layout)
    depth = {"num_layers": layers} if layout == "t5" else {"num_hidden_layers": layers}
    defaults = {
        "vocab_size": len(tokenizer),
        "num_attention_heads": 4,
        # Wide enough for attention to be uneven and for every token to matter.
        "initializer_range": 0.2,
        "pad_token_id": tokenizer.pad_token_id,
        "bos_token_id": tokenizer.bos_token_id,
        "eos_token_id": tokenizer.eos_token_id,
        **({"num_labels": classes} if classes else {}),
    }
    config = transformers.AutoConfig.for_model(
        layout, **(defaults | depth | LAYOUTS[layout] | settings)
    )
    head = "AutoModelForSequenceClassification" if classes else HEADS[layout]
    with torch.random.fork_rng(), torch.no_grad():
        torch.manual_seed(seed)
        network = getattr(transformers, head).from_config(config)
        # Biases start at 0 and gains at 1, which would hide code that forgets them.
        for parameter in network.parameters():
            if parameter.ndim == 1:
                parameter.add_(torch.randn_like(parameter), alpha=0.1)
    transformers.logging.disable_progress_bar()
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def save_texts(folder, **splits):
    """Save a data set, given each split's columns, and return its path as text."""
    folder.mkdir(parents=True, exist_ok=True)
    for split, columns in splits.items():
        pd.DataFrame(columns).to_parquet(folder / f"{split}.parquet")
    return str(folder)


def source_of(path):
    return Locator().locate(Model(str(path)))
