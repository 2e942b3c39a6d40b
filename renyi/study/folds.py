"""Cross-fitting: every entry is scored by a model that was not trained on it."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd

from renyi.lexicon.entries import Lexicon
from renyi.measure.chance.floor import Floor, expected_homophones
from renyi.measure.profile.neighbours import count_neighbours, distinct_forms
from renyi.models.forms import Forms
from renyi.models.splits import Splits
from renyi.runtime.crew import Crew
from renyi.runtime.shard import Plan
from renyi.study.entropy import bound_power_sum
from renyi.study.fitting import Method, fit
from renyi.study.settings import Accuracy
from renyi.study.subject import Stream
from renyi.study.words import score

_DEV_SHARE = 1 / 16
_ACCURACY = Accuracy(tolerance=0.05, max_prefixes=2e6)  # a wider interval only lowers the floor: this by 3.4%


class CrossFit(NamedTuple):
    floor: Floor
    forms: pd.DataFrame


def cross_fit(name: str, lexicon: Lexicon, method: Method, folds: int, seed: int, crew: Crew) -> Plan[CrossFit]:
    """Folds are of entries, not forms, since the floor needs each to be an independent draw."""
    rng = np.random.default_rng((seed, Stream.FOLDS))
    shuffled = rng.permutation(lexicon.by_form)
    parts, forms = np.array_split(shuffled, folds), Forms.encode(lexicon.forms, lexicon.phones)

    def hold_out(fold: int) -> Plan[list]:
        rest = np.concatenate(parts[fold + 1 :] + parts[:fold])
        dev, train = np.split(rest, [max(round(_DEV_SHARE * len(rest)), 1)])
        splits = Splits(lexicon.phones, *map(forms.take, (train, dev, parts[fold])))
        fitted = yield from fit(f"{name} fold {fold + 1}", splits, method, int(seeds[fold]))
        return (yield [score(fitted.subject, splits.test), bound_power_sum(fitted.subject, _ACCURACY, crew)])

    seeds = rng.integers(2**63, size=folds)
    bits, power_sums = zip(*(yield [hold_out(fold) for fold in range(folds)]), strict=True)
    held_out = np.empty(len(lexicon))
    held_out[shuffled] = np.exp2(-np.concatenate(bits))
    homophones = np.array(lexicon.homophones)
    floor = Floor.under(held_out[shuffled], homophones[shuffled], float(np.mean(power_sums)))
    return CrossFit(floor, _forms_table(lexicon, forms, held_out))


def _forms_table(lexicon: Lexicon, forms: Forms, held_out: np.ndarray) -> pd.DataFrame:
    words = defaultdict(list)
    for form, word in zip(lexicon.forms, lexicon.words, strict=True):
        words[form].append(word)
    first, of_entry, entries = distinct_forms(forms)
    pronunciations = [lexicon.forms[entry] for entry in first]
    probability, distinct = np.bincount(of_entry, held_out) / entries, forms.take(first)
    expected, neighbours = expected_homophones(probability, len(lexicon)), count_neighbours(distinct)
    with np.errstate(divide="ignore"):
        surprisal_bits = -np.log2(probability)
    table = pd.DataFrame({
        "pronunciation": pronunciations,
        "words": [", ".join(filter(None, words[form])) for form in pronunciations],
        "entries": entries,
        "length": distinct.lengths,
        "surprisal_bits": surprisal_bits,
        "expected_homophones": expected,
        "excess_homophones": entries - 1 - expected,
        "neighbours": neighbours.all,
        "minimal_pairs": neighbours.same_length,
    })  # fmt: skip
    return table.sort_values(["excess_homophones", "pronunciation"], ascending=[False, True], ignore_index=True)
