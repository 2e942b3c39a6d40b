"""Stored results: versioned tables, a manifest, and a folder in which no run overwrites another."""

import json
import math
import os
import platform
import secrets
from contextlib import suppress
from dataclasses import asdict, fields
from datetime import UTC, datetime
from importlib import metadata
from typing import Any

import numpy as np
import pandas as pd

from renyi.lexicon.entries import Lexicon
from renyi.measure.bounds import Bounds
from renyi.measure.monte_carlo import NullDistribution
from renyi.runtime.crew import Crew
from renyi.runtime.store import Store, write_keeping_old
from renyi.serialising import to_json
from renyi.study.entropy import Entropy
from renyi.study.refitting import Refits
from renyi.version import VERSION

FORMAT_VERSION = 1


def to_parquet(table: pd.DataFrame) -> bytes:
    """The version goes in the file's metadata, and `pandas.read_parquet` returns it in `attrs`."""
    table = table.copy(deep=False)
    table.attrs = table.attrs | {"format_version": FORMAT_VERSION}
    return table.to_parquet(index=False)


def entries_table(lexicon: Lexicon) -> pd.DataFrame:
    texts = pd.DataFrame({"word": lexicon.words, "pronunciation": lexicon.forms, **lexicon.details}, dtype="str")
    homophones = [lexicon.entries_by_form[form] - 1 for form in lexicon.forms]
    return texts.assign(line=lexicon.lines, homophones=homophones, lexicon=lexicon.name)


def null_table(null: NullDistribution) -> pd.DataFrame:
    draws = np.arange(len(null.pairs))
    return pd.DataFrame({"lexicon": draws, "pairs": null.pairs, "sample_entropy": null.sample_entropies})


def ladder_table(entropy: Entropy) -> pd.DataFrame:
    types = {field.name: field.type for field in fields(Bounds)}
    return pd.DataFrame(map(asdict, entropy.ladder), columns=list(types)).astype(types).assign(order=entropy.order)


def refits_table(refits: Refits | None) -> pd.DataFrame:
    observed_gap, gaps, pairs = refits or (math.nan, np.empty(0), np.empty(0, np.int64))
    return pd.DataFrame({"refit": np.arange(len(gaps)), "pairs": pairs, "gap": gaps}).assign(observed_gap=observed_gap)


def words_table(columns: dict[str, list[str]], bits: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(columns, dtype="str").assign(surprisal_bits=bits, probability=np.exp2(-bits))


def publish_entropy(store: Store, entropy: Entropy, description: dict[str, Any], crew: Crew) -> None:
    """Under names of its own, so that it can share a folder with a study."""
    tables = {"entropy.parquet": pd.DataFrame([entropy.figures()]), "entropy-ladder.parquet": ladder_table(entropy)}
    files = {name: to_parquet(table) for name, table in tables.items()}
    publish(store, files, "entropy-manifest.json", description, crew)


def publish(store: Store, files: dict[str, bytes], manifest_name: str, description: dict[str, Any], crew: Crew) -> None:
    """Writes a run under `runs/`, then copies it to the top. A run is finished once it has its manifest."""
    now = datetime.now(UTC)
    run = f"runs/{now:%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
    manifest = {
        "format_version": FORMAT_VERSION,
        "run": run,
        "finished": now.isoformat(timespec="seconds"),
        **description,
        "files": list(files),
        **_provenance(crew),
    }
    files = files | {manifest_name: to_json(manifest).encode()}
    for name, data in files.items():
        store.write(f"{run}/{name}", data)

    copies = _copies_of_last_run(store, manifest_name)
    for name in copies - files.keys():
        store.delete(name)
    for name, data in files.items():
        store.write(name, data) if name in copies else write_keeping_old(store, name, data)


def _copies_of_last_run(store: Store, manifest_name: str) -> set[str]:
    """The files at the top that `runs/` also holds. Any other was made or edited by the user."""
    with suppress(ValueError, KeyError, TypeError):
        last = json.loads(store.read(manifest_name) or b"")
        kept = set(store.names("runs"))
        return {
            name
            for name in [*last["files"], manifest_name]
            if (original := f"{last['run']}/{name}") in kept and store.read(original) == store.read(name)
        }
    return set()


def _provenance(crew: Crew) -> dict[str, Any]:
    versions = {"renyi": VERSION, "python": platform.python_version()}
    for package in ("torch", "numpy", "scipy", "numba", "ray"):
        with suppress(metadata.PackageNotFoundError):
            versions[package] = metadata.version(package)
    driver = {"platform": platform.platform(), "cores": os.cpu_count()}
    return {"versions": versions, "hardware": {"driver": driver, "workers": crew.hardware}}
