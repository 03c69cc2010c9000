"""Running tasks on a Dask cluster whose workers share no disk with the client."""

import hashlib
import io
import tarfile
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from harness.access.sources import Locator
from harness.errors import InputError
from harness.jobs import Data, ExperimentError, Job, Model, Source
from harness.running.executors import WORKER_DIED, Partly
from harness.running.tasks import Failure, Made, Task, perform

CONNECT_SECONDS = 10


class Cluster:
    """Connects on first use, so a run with nothing to compute needs no scheduler."""

    def __init__(self, address: str) -> None:
        self.address = address
        self._client: Any = None
        self._sent: dict[str, Any] = {}

    @property
    def client(self) -> Any:
        if self._client is None:
            try:
                from distributed import Client

                self._client = Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)
            except ImportError:
                raise InputError(
                    "--scheduler needs the `cluster` extra of claim-harness."
                ) from None
            except (OSError, ValueError):
                raise InputError(f"No Dask scheduler answers at {self.address}.") from None
        return self._client

    def workers(self) -> int:
        # Workers of a batch queue may still be waiting for their turn.
        return max(2, len(self.client.nthreads()))

    def run(self, tasks: Sequence[Task], partly: Partly) -> Iterator[tuple[Job, Made]]:
        from distributed import KilledWorker, as_completed

        futures = {}
        for task in tasks:
            paths = [str(path) for path in task.dependencies.values()]
            paths += [source.location for source in task.sources.values() if _is_local(source)]
            parcels = [self._send(path) for path in paths]
            futures[self.client.submit(_perform, _Opaque(task), paths, parcels, pure=False)] = task
        for future in as_completed(list(futures), loop=self.client.loop):
            task = futures.pop(future)
            try:
                made = future.result()
            except KilledWorker:
                made = [WORKER_DIED] * len(task.jobs)
            except Exception as error:
                made = [Failure.of(error)] * len(task.jobs)
            future.release()
            yield from zip(task.jobs, made, strict=True)

    def _send(self, path: str) -> Any:
        """As a task and not by scattering, so the scheduler can replace a dead worker's copy."""
        if path not in self._sent:
            buffer = io.BytesIO()
            with tarfile.open(fileobj=buffer, mode="w", dereference=True) as archive:
                archive.add(path, Path(path).name, filter=_visible)
            self._sent[path] = self.client.submit(bytes, buffer.getvalue())
        return self._sent[path]

    def close(self) -> None:
        if self._client is not None:
            self._client.close()


class _Opaque:
    """Dask takes dataclasses apart to look for futures in them."""

    def __init__(self, task: Task) -> None:
        self.task = task


def _visible(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    """Hidden files are not hashed and may hold secrets, so they stay behind."""
    return None if any(part.startswith(".") for part in Path(member.name).parts[1:]) else member


def _is_local(source: Source) -> bool:
    return source.revision.startswith("sha256:")


def _perform(opaque: _Opaque, paths: Sequence[str], parcels: Sequence[bytes]) -> list[Made]:
    from distributed import get_worker

    task, root = opaque.task, Path(get_worker().local_directory)
    # Experiments keep one model per process, so a worker runs one task at a time.
    with FileLock(root / "harness.lock"):
        here = {
            path: _unpack(root, Path(path).name, parcel)
            for path, parcel in zip(paths, parcels, strict=True)
        }
        try:
            sources = {wanted: _relocate(wanted, s, here) for wanted, s in task.sources.items()}
        except ExperimentError as error:
            return [Failure.of(error)] * len(task.jobs)
        dependencies = {job: here[str(path)] for job, path in task.dependencies.items()}
        return list(perform(replace(task, sources=sources, dependencies=dependencies)))


def _unpack(root: Path, name: str, parcel: bytes) -> Path:
    folder = root / hashlib.sha256(parcel).hexdigest()
    if not folder.exists():
        aside = tempfile.mkdtemp(dir=root)
        with tarfile.open(fileobj=io.BytesIO(parcel)) as archive:
            archive.extractall(aside, filter="data")
        Path(aside).rename(folder)
    return folder / name


def _relocate(wanted: Data | Model, source: Source, here: Mapping[str, Path]) -> Source:
    if _is_local(source):
        return replace(source, location=str(here[source.location]))
    if isinstance(wanted, Model):
        return Locator().locate(Model(wanted.name, source.revision))
    return source
