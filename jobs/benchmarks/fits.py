"""Compares the default LSTM with the paper's: test bits on the authors' splits, and the time of one fit.

    python -m jobs.benchmarks.fits PATH --lexicon LEXICON

PATH holds the authors' checkpoints. With a large lexicon, it also tries half and twice the default width on
subsamples of it. Times are on one core or one GPU, and leave out start-up.
"""

from functools import partial
from pathlib import Path
from typing import Literal

import cyclopts
import numpy as np

from jobs.benchmarks.entropy import timed
from renyi.lexicon.entries import Lexicon
from renyi.lexicon.reading import read_lexicon
from renyi.models.family import Method
from renyi.models.forms import Forms
from renyi.models.lstm.recipe import sized_recipe
from renyi.models.settings import FitSettings
from renyi.models.splits import Splits, split_lexicon
from renyi.report.text import grid
from renyi.runtime.crew import Crew, hire
from renyi.runtime.scheduler import execute
from renyi.runtime.settings import Execution
from renyi.study.replication import find_checkpoints
from renyi.study.steps import fit
from renyi.study.trained import TrainedModel
from renyi.study.words import score

SEEDS = range(5)
TIMED_ENTRIES = 7_000
SIZES, HELD_OUT = (1_000, 3_000, 10_000, 30_000, 100_000), 10_000


def train(splits: Splits, settings: FitSettings, seed: int, crew: Crew) -> TrainedModel:
    return execute(fit.train("lstm", splits, Method.choose("lstm", settings, splits), seed), crew).model


def compare_bits(folder: Path, crew: Crew) -> list[list[str]]:
    rows = [["Test bits", "The authors'", "Ours, mean ± sd", "Gain"]]
    for checkpoint in find_checkpoints(folder):
        if checkpoint.model.file.kind == "lstm":
            models = [checkpoint.model, *(train(checkpoint.splits, FitSettings(), seed, crew) for seed in SEEDS)]
            theirs, *ours = (execute(fit.cross_entropies(each, checkpoint.splits), crew).test_bits for each in models)
            mean, sd = np.mean(ours), np.std(ours, ddof=1)
            rows.append(
                [checkpoint.language.name.title(), f"{theirs:.3f}", f"{mean:.3f} ± {sd:.3f}", f"{theirs - mean:.3f}"]
            )
    return rows


def compare_times(crew: Crew) -> list[list[str]]:
    forms = tuple(np.random.default_rng(0).choice(read_lexicon("english").forms, TIMED_ENTRIES, replace=False))
    lexicon, seconds = Lexicon("english", forms, forms, "a subsample"), []
    for settings in FitSettings(protocol="paper"), FitSettings():
        splits = split_lexicon(lexicon, seed=0, distinct_forms=settings.protocol == "paper")
        seconds.append(np.mean([timed(partial(train, splits, settings, seed, crew))[1] for seed in SEEDS]))
    paper, ours = seconds
    header = ["Seconds per fit", "The paper's recipe", "Ours", "Ratio"]
    return [header, [f"{TIMED_ENTRIES:,} entries", f"{paper:.2f}", f"{ours:.2f}", f"{paper / ours:.1f}"]]


def compare_sizes(lexicon: Lexicon, crew: Crew) -> list[list[str]]:
    rows = [["Entries", "Default units", "Test bits: half", "default", "twice", "the paper's recipe"]]
    forms = np.random.default_rng(0).permutation(lexicon.forms).tolist()
    held_out = Forms.encode(forms[-HELD_OUT:], lexicon.phones)
    for size in (size for size in SIZES if size + HELD_OUT <= len(forms)):
        training = Forms.encode(forms[: size * 8 // 10], lexicon.phones)
        dev = Forms.encode(forms[size * 8 // 10 : size * 9 // 10], lexicon.phones)
        splits = Splits(lexicon.phones, training, dev, held_out)
        units = sized_recipe(splits.train).hidden_size
        widths = [FitSettings(hidden_size=width) for width in (units // 2, units, 2 * units)]
        models = (train(splits, settings, 0, crew) for settings in [*widths, FitSettings(protocol="paper")])
        bits = [execute(score(model, held_out), crew).mean() for model in models]
        rows.append([f"{size:,}", str(units), *(f"{value:.2f}" for value in bits)])
    return rows


def main(folder: Path, *, lexicon: str | None = None, device: Literal["cpu", "cuda"] = "cpu") -> None:
    """Run the comparison."""
    with hire(Execution(workers=0, device=device)) as crew:
        print(grid(compare_bits(folder, crew), left=1), grid(compare_times(crew), left=1), sep="\n\n")
        if lexicon:
            print(f"\n{grid(compare_sizes(read_lexicon(lexicon), crew), left=0)}")


if __name__ == "__main__":
    cyclopts.run(main)
