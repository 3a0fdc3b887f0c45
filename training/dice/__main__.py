"""Renders scenes, fits the dice network to them alone, and writes it where `calibration.dice` loads it.

    pip install '.[train]' && python -m training.dice

A run that is stopped goes on from where it was. The scenes take 4 GB in the user's cache until it ends.
"""

import hashlib
import shutil
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from calibration.dice.network import MODEL
from training.dice.fitting import fit, to_record
from training.dice.scenes import render_scenes
from training.dice.surfaces import Image

TABLES, TABLES_A_SHARD = 11_000, 200
"""Their seeds count from 0, so any later seed gives a table that the network has not seen."""


def load_shard(first_seed: int, cache: Path) -> Image:
    """The scenes of some tables, rendered now unless they are in the cache."""
    path = cache / f"{first_seed}.npy"
    if not path.exists():
        seeds = range(first_seed, first_seed + TABLES_A_SHARD)
        records = np.stack([to_record(scene) for seed in seeds for scene in render_scenes(seed)])
        np.save(partial := cache / "partial.npy", records)
        partial.replace(path)
        print(f"Rendered {seeds.stop} of {TABLES} tables", flush=True)
    return np.load(path, mmap_mode="r")


def main() -> None:
    # A change to any of this package's code starts a new run.
    source = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    cache = user_cache_path("skirmish-companion") / f"dice-{hashlib.sha256(source).hexdigest()[:12]}"
    cache.mkdir(parents=True, exist_ok=True)
    shards = [load_shard(seed, cache) for seed in range(0, TABLES, TABLES_A_SHARD)]
    fit(shards, cache / "checkpoint.pt").export(MODEL)
    shutil.rmtree(cache)


if __name__ == "__main__":
    main()
