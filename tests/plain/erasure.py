"""Layer-wise erasure as a careful user would write it: batched transformers, and Captum."""

from itertools import product

import numpy as np
import torch
import transformers
from captum.attr import LayerGradientXActivation

BATCH = 32


class PlainErasure:
    def __init__(self, folder, score="magnitude"):
        self.reduce = {"magnitude": torch.linalg.vector_norm, "signed": torch.sum}[score]
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        self.network = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
        base = self.network.base_model
        blocks = (base.transformer if hasattr(base, "transformer") else base.encoder).layer
        self.captum = LayerGradientXActivation(self._log_odds, [base.embeddings, *blocks[:-1]])

    def tokenise(self, texts, tokens):
        return self.tokenizer(texts, truncation=True, max_length=tokens)["input_ids"]

    def probabilities(self, sequences):
        found = np.empty((len(sequences), self.network.config.num_labels))
        with torch.inference_mode():
            for places, batch in self._batches(sequences):
                found[places] = self.network(**batch).logits.double().softmax(1).numpy()
        return found

    def attributions(self, sequences):
        """For each sequence, (layers, tokens)."""
        found = [None] * len(sequences)
        for places, batch in self._batches(sequences):
            layers = self.captum.attribute(
                batch["input_ids"], additional_forward_args=batch["attention_mask"]
            )
            scores = self.reduce(torch.stack(layers, 1), dim=3).detach().numpy()
            for place, rows in zip(places, scores, strict=True):
                found[place] = rows[:, : len(sequences[place])]
        return found

    def erased(self, sequences, ks):
        """In the order: text, top or bottom, delete or mask, k, layer."""
        variants = []
        for ids, scores in zip(sequences, self.attributions(sequences), strict=True):
            for sign, method, k, layer in product((-1, 1), ("delete", "mask"), ks, scores):
                chosen = 1 + np.argsort(sign * layer[1:-1], kind="stable")[:k]
                variant = np.array(ids)
                variant[chosen] = self.tokenizer.mask_token_id
                variants.append((variant if method == "mask" else np.delete(ids, chosen)).tolist())
        return variants

    def drops(self, sequences, ks):
        """(texts, top or bottom, delete or mask, k, layers)"""
        before = self.probabilities(sequences)
        after = self.probabilities(self.erased(sequences, ks))
        after = after.reshape(len(sequences), 2, 2, len(ks), -1, before.shape[1])
        return np.stack(
            [p.max() - erased[..., p.argmax()] for p, erased in zip(before, after, strict=True)]
        )

    def _log_odds(self, ids, mask):
        logits = self.network(input_ids=ids, attention_mask=mask).logits
        return logits.double().softmax(1).max(1).values.logit()

    def _batches(self, sequences):
        order = sorted(range(len(sequences)), key=lambda place: len(sequences[place]))
        for start in range(0, len(order), BATCH):
            places = order[start : start + BATCH]
            rows = {"input_ids": [sequences[place] for place in places]}
            yield places, self.tokenizer.pad(rows, return_tensors="pt")
