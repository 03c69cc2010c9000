"""Full-batch gradient descent on many networks at once.

Every product runs on one thread and blocks are added in a fixed order, so on one machine a
network's weights do not depend on the number of cores or on what is trained beside it. That
matters because training on raw pixels is chaotic: a change of rounding gives another network.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager

import torch
from torch import Tensor

from harness.jobs import Context, Output
from harness.measure.mlp.inputs import Scaling, run_stream, training_targets
from harness.measure.mlp.jobs import Train
from harness.measure.mlp.network import Pass, initial_weights
from harness.measure.mlp.products import Products, fastest_products

STEPS_BETWEEN_DIVERGENCE_CHECKS = 100
SECONDS_BETWEEN_PROGRESS = 1.0

Directions = list[Tensor]
BlockMap = Callable[[Callable[[int], Directions], range], Iterable[Directions]]


class Descent:
    """One network in training."""

    def __init__(
        self, run: Train, products: Products, weights: dict[str, Tensor], one_hot: Tensor
    ) -> None:
        self._architecture = run.architecture
        self._rate_per_image = run.rate / one_hot.shape[1]
        self._products = products
        self._first = products.encode(weights["first"])
        self._head = {name: weight.clone() for name, weight in weights.items() if name != "first"}
        self._state = [*self._head.values(), *self._first]
        self._one_hot = [one_hot[:, block].contiguous() for block in products.blocks]

    def step(self, over_blocks: BlockMap) -> None:
        blocks = iter(over_blocks(self._directions, range(len(self._one_hot))))
        totals = next(blocks)
        for directions in blocks:
            for total, direction in zip(totals, directions, strict=True):
                total.add_(direction)
        for tensor, total in zip(self._state, totals, strict=False):
            tensor.sub_(total, alpha=self._rate_per_image)

    def diverged(self) -> bool:
        return not all(tensor.isfinite().all() for tensor in self._state)

    def weights(self) -> dict[str, Tensor]:
        return {"first": self._products.decode(self._first), **self._head}

    def _directions(self, block: int) -> Directions:
        sums = self._products.forward(self._first, block)
        of_sums, of_head = Pass(self._architecture, self._head, sums).backward(self._one_hot[block])
        return [*(of_head[name] for name in self._head), *self._products.backward(of_sums, block)]


def train_networks(jobs: Sequence[Train], context: Context) -> Iterator[Output]:
    images = context.output(jobs[0].images).artefacts
    pixels, classes = images["train_pixels"], len(images["classes"])
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    cores = torch.get_num_threads() if device.type == "cpu" else 1
    scaling = Scaling.fit(jobs[0].pixels, pixels)
    steps_done = [0] * len(jobs)
    abandoned = threading.Event()

    @torch.inference_mode()
    def train(place: int, products: Products, over_blocks: BlockMap) -> Output:
        run = jobs[place]
        random = run_stream(run, "weights")
        initial = initial_weights(run.architecture, pixels.shape[1], classes, random)
        targets = training_targets(run, images["train_targets"])
        one_hot = torch.nn.functional.one_hot(targets, classes).T.to(device, torch.float32)
        weights = {name: weight.to(device) for name, weight in initial.items()}
        descent = Descent(run, products, weights, one_hot)
        for step in range(1, run.steps + 1):
            descent.step(over_blocks)
            steps_done[place] = step
            if abandoned.is_set() or (
                step % STEPS_BETWEEN_DIVERGENCE_CHECKS == 0 and descent.diverged()
            ):
                break
        steps_done[place] = run.steps
        return Output(artefacts={name: w.cpu().numpy() for name, w in descent.weights().items()})

    with _single_threaded_pool(cores) as for_blocks, _single_threaded_pool(cores) as for_runs:
        products = for_runs.submit(fastest_products, pixels, scaling, device).result()
        spare_cores = len(jobs) < cores and len(products.blocks) > 1
        over_blocks: BlockMap = for_blocks.map if spare_cores else map
        steps = sum(run.steps for run in jobs)
        try:
            futures = [for_runs.submit(train, i, products, over_blocks) for i in range(len(jobs))]
            for future in futures:
                while not wait([future], SECONDS_BETWEEN_PROGRESS).done:
                    context.progress(sum(steps_done) / steps)
                yield future.result()
        finally:
            abandoned.set()
            for_runs.shutdown(cancel_futures=True)


@contextmanager
def _single_threaded_pool(workers: int) -> Iterator[ThreadPoolExecutor]:
    def prepare_thread() -> None:
        # A thread's first use of torch adopts the process's thread count, so that goes first.
        torch.get_num_threads()
        torch.set_num_threads(1)
        # A saturated softmax makes denormal numbers, which many processors handle slowly.
        torch.set_flush_denormal(True)

    threads = torch.get_num_threads()
    try:
        with ThreadPoolExecutor(workers, initializer=prepare_thread) as pool:
            yield pool
    finally:
        torch.set_num_threads(threads)
