"""Times each command on some lexicons, from the command line, from Python, or as a submitted job.

    python -m jobs.benchmarks.commands LEXICON... --through cli --through api
    python -m jobs.benchmarks.commands LEXICON... --through job --only run

A LEXICON may be `many-phones` or `long-words`, which are invented. Jobs go to RAY_API_SERVER_ADDRESS, whose nodes
must be on this machine. Memory is the peak of the sum of the command's processes' proportional set sizes.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal

import cyclopts
import numpy as np
import pandas as pd
import psutil

import renyi
from jobs.benchmarks.entropy import timed
from renyi.lexicon.reading import read_lexicon

Interface = Literal["cli", "api", "job"]
WORDS = 100_000


def many_phones(rng: np.random.Generator) -> list[str]:
    """10,000 words of one to four open syllables, from 150 consonants and 50 vowels of Zipfian frequencies."""

    def draw(letter: str, count: int, size: int) -> list[str]:
        weights = 1 / np.arange(1, count + 1)
        return [f"{letter}{each}" for each in rng.choice(count, size, p=weights / weights.sum())]

    sizes = rng.choice([1, 2, 3, 4], 10_000, p=[0.1, 0.5, 0.3, 0.1])
    return [" ".join(map("{} {}".format, draw("c", 150, size), draw("v", 50, size))) for size in sizes]


def long_words(rng: np.random.Generator) -> list[str]:
    """3,000 words, each six English ones long."""
    return list(map(" ".join, rng.choice(read_lexicon("english-full").forms, (3_000, 6))))


INVENTED = {"many-phones": many_phones, "long-words": long_words}


def commands(lexicon: str, folder: Path) -> dict[str, tuple[list[object], Callable[[], object]]]:
    """Each command's arguments, and the same call in Python. A later one reads what an earlier one wrote."""
    lstm, ngram, words, listed, study = (folder / name for name in ("lstm", "ngram", "w.parquet", "l.parquet", "study"))
    as_ngram, null = renyi.TrainSettings(model="ngram"), renyi.NullSettings(size=5_000)
    sample, likely = renyi.SampleSettings(count=WORDS), renyi.WordsSettings(delta=1e-6)
    return {
        "inspect": ([lexicon], partial(renyi.inspect, lexicon)),
        "train": ([lexicon, "--out", lstm], partial(renyi.train, lexicon, out=lstm)),
        "entropy": ([lstm], partial(renyi.entropy, lstm)),
        "null": ([lstm, "--size", null.size], partial(renyi.null, lstm, settings=null)),
        "sample": ([lstm, "--count", WORDS, "--out", words], partial(renyi.sample, lstm, out=words, settings=sample)),
        "score": ([lstm, "--file", words, "--out", listed], partial(renyi.score, lstm, file=words, out=listed)),
        "words": ([lstm, "--delta", 1e-6, "--out", listed], partial(renyi.words, lstm, out=listed, settings=likely)),
        "train n-gram": (
            [lexicon, "--model", "ngram", "--out", ngram],
            partial(renyi.train, lexicon, out=ngram, settings=as_ngram),
        ),
        "entropy n-gram": ([ngram], partial(renyi.entropy, ngram)),
        "run": ([lexicon, "--out", study], partial(renyi.run, lexicon, out=study)),
        "report": ([study], partial(renyi.write_report, study)),
    }


def watch(command: list[str]) -> tuple[float, float]:
    """Seconds and gigabytes."""
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_full_info().pss for each in [process, *process.children(True)]))
        with suppress(psutil.TimeoutExpired):
            process.wait(min(0.1 + (time.perf_counter() - started) / 20, 2))  # looking takes time from the command
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed.")
    return time.perf_counter() - started, peak / 1e9


def measure(interface: Interface, arguments: list[str], call: Callable[[], object]) -> str:
    if interface == "api":
        return f"{timed(call)[1]:.2f} s"
    if interface == "job":
        submit = [str(Path(sys.executable).with_name("ray")), "job", "submit", "--working-dir", ".", "--", "python"]
        return f"{watch([*submit, '-m', 'renyi', *arguments])[0]:.1f} s"
    return "{:.1f} s, {:.1f} GB".format(*watch([sys.executable, "-m", "renyi", *arguments]))


def main(
    *lexicons: str, through: tuple[Interface, ...] = ("cli",), only: tuple[str, ...] = (), skip: tuple[str, ...] = ()
) -> None:
    """Print a line for each lexicon, interface and command."""
    for name in lexicons:
        for interface in through:
            with tempfile.TemporaryDirectory() as folder:
                lexicon = str(Path(name).resolve()) if Path(name).exists() else name
                if name in INVENTED:
                    lexicon, forms = f"{folder}/{name}.csv", INVENTED[name](np.random.default_rng(0))
                    pd.DataFrame({"word": "w", "pronunciation": forms}).to_csv(lexicon, index=False)
                for label, (arguments, call) in commands(lexicon, Path(folder)).items():
                    if label in (only or [label]) and label not in skip:
                        found = measure(interface, [label.split()[0], *map(str, arguments)], call)
                        print(Path(name).name, interface, label, found, sep="\t", flush=True)


if __name__ == "__main__":
    cyclopts.run(main)
