"""Builds an index from shards of images. Run the same command again to resume."""

import argparse
import json
from pathlib import Path

from index.distribution import in_process, on_ray
from index.reader import list_shards
from index.writer import Writer
from wiki_assist.command import run_command
from wiki_assist.models.backend import Backend
from wiki_assist.search.image_index import ImageIndex
from wiki_assist.settings import ENGINES, load_settings


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m index.build", description=__doc__)
    parser.add_argument("shards", type=Path, nargs="+", help=".csv.gz or .tar files, or folders")
    parser.add_argument("--index", type=Path, required=True, metavar="DIR")
    parser.add_argument("--encoder", help="default: the app's")
    parser.add_argument("--engine", choices=ENGINES)
    parser.add_argument("--workers", type=int, default=0, help="Ray workers (default: no Ray)")
    parser.add_argument("--address", help="a running Ray cluster (default: start Ray here)")
    parser.add_argument("--gpus", type=float, default=0, help="GPUs for each worker")
    options = parser.parse_args(argv)
    if options.workers < 1 and (options.address or options.gpus):
        parser.error("--address and --gpus need --workers")
    settings = load_settings(encoder=options.encoder, engine=options.engine)
    shards = list_shards(options.shards)
    writer = Writer(ImageIndex(options.index, settings.encoder, create=True))
    if waiting := [str(shard) for shard in shards if not writer.is_finished(shard)]:
        job = (waiting, settings.encoder, Backend.of(settings))
        ray_options = (options.workers, options.address, options.gpus)
        for batch in on_ray(*job, *ray_options) if options.workers > 0 else in_process(*job):
            writer(batch)
    writer.index.compact()
    counts = {"bad_images": writer.bad_images(shards), "damaged_shards": writer.cut_short}
    print(json.dumps({**writer.index.summary(), "shards": len(shards), **counts}))
    return int(bool(writer.cut_short))


if __name__ == "__main__":
    run_command(main)
