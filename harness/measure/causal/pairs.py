"""Dot products between chosen rows of two matrices, without copying those rows."""

import warnings
from collections.abc import Sequence

import torch
from torch import Tensor

Pair = tuple[int, int]  # a clean row and a noisy one


class RowPairs:
    """Distinct pairs, among so many clean and noisy rows. Results follow the order given."""

    def __init__(
        self, pairs: Sequence[Pair], clean_rows: int, noisy_rows: int, device: torch.device
    ) -> None:
        self.clean_rows = clean_rows
        listed = torch.tensor(pairs, dtype=torch.long, device=device).reshape(-1, 2)
        self.clean, self.noisy = listed.T.contiguous()
        order = (self.noisy * clean_rows + self.clean).argsort()
        self._as_given = order.argsort()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
            self._pattern = torch.sparse_csr_tensor(
                torch.searchsorted(self.noisy[order], torch.arange(noisy_rows + 1, device=device)),
                self.clean[order],
                torch.zeros(len(order), device=device),
                (noisy_rows, clean_rows),
                check_invariants=True,
            )

    def dots(self, clean: Tensor, noisy: Tensor) -> Tensor:
        products = torch.sparse.sampled_addmm(self._pattern, noisy, clean.T, beta=0)
        return products.values().index_select(0, self._as_given)

    def cosines(self, clean: Tensor, noisy: Tensor) -> Tensor:
        lengths = clean.norm(dim=1)[self.clean] * noisy.norm(dim=1)[self.noisy]
        return (self.dots(clean, noisy) / lengths.clamp(min=1e-24)).clamp(-1, 1)
