"""Runs the reader and the mapper in this process or on Ray Data. Both keep the shards' order."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any
from unittest import mock

from index.mapper import Mapped, Mapper
from index.reader import read_shard
from wiki_assist.errors import InputError
from wiki_assist.models.backend import CPU_BATCH, Backend


def in_process(shards: Sequence[str], encoder: str, backend: Backend) -> Iterator[list[Mapped]]:
    mapper, items = Mapper(encoder, backend), chain.from_iterable(map(read_shard, shards))
    while batch := list(islice(items, backend.batch_size)):
        yield mapper(batch)


class _RayMapper(Mapper):
    def __call__(self, columns: Any) -> Any:
        import pyarrow

        return pyarrow.Table.from_pylist(super().__call__(columns.to_pylist()))


def on_ray(
    shards: Sequence[str],
    encoder: str,
    backend: Backend,
    workers: int,
    address: str | None = None,
    gpus_each: float = 0,
) -> Iterator[list[Mapped]]:
    ray = _start_ray(address, workers)
    try:
        context = ray.data.DataContext.get_current()
        context.execution_options.preserve_order = True
        context.enable_progress_bars = False
        mapped = (
            ray.data.from_items(list(shards), override_num_blocks=len(shards))
            .flat_map(lambda row: read_shard(row["item"]))
            .map_batches(
                _RayMapper,
                fn_constructor_args=(encoder, backend),
                batch_format="pyarrow",
                batch_size=256 if gpus_each else CPU_BATCH,
                compute=ray.data.ActorPoolStrategy(size=workers),
                num_cpus=1,
                num_gpus=gpus_each,
            )
        )
        for table in mapped.iter_batches(batch_size=None, batch_format="pyarrow"):
            yield table.to_pylist()
    finally:
        ray.shutdown()


def _start_ray(address: str | None, workers: int) -> Any:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    if not address:
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # on any system: loopback alone
    try:
        import ray.data
    except ImportError as error:
        raise InputError('--workers needs Ray. Install it with: pip install ".[ray]"') from error
    if address:
        ray.init(address)
        return ray
    # Even with the dashboard and usage reports off, Ray's API server asks the cloud providers'
    # metadata addresses where it runs. A build needs nothing of that server, so none is started.
    with mock.patch("ray._private.node.Node.start_api_server"):
        ray.init("local", num_cpus=workers + 1, include_dashboard=False, log_to_driver=False)
    return ray
