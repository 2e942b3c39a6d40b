"""Each statistic of the debate, against a brute-force count."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from renyi import RenyiError
from renyi.lexicon.vowels import find_vowels
from renyi.measure.chance.comparison import compare
from renyi.measure.profile.matching import draw_lexicons
from renyi.measure.profile.neighbours import count_neighbours
from renyi.measure.profile.statistics import Yardstick
from renyi.models.forms import Forms
from renyi.models.loading import build_model
from tests.support import finite_ngram, invented_forms, ngram_of


def edit_distance(a, b):
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b):
            row.append(min(above[j] + (x != y), above[j + 1] + 1, row[-1] + 1))
    return row[-1]


@given(st.lists(st.text("abc", min_size=1, max_size=5), min_size=1, max_size=60, unique=True))
def test_neighbours_are_the_forms_at_edit_distance_one(words):
    found = count_neighbours(Forms.encode([" ".join(word) for word in words], "abc"))
    near = [[other for other in words if edit_distance(word, other) == 1] for word in words]
    assert found.all.tolist() == list(map(len, near))
    assert found.same_length.tolist() == [
        sum(len(other) == len(word) for other in others) for word, others in zip(words, near, strict=True)
    ]


@pytest.mark.parametrize("unit", ["phones", "syllables"])
def test_every_statistic_equals_a_plain_count(unit):
    entries = invented_forms(300)
    counts, phones = Counter(entries), sorted(set(" ".join(entries).split()))
    counted = {"a", "i", "é", "uː"} if unit == "syllables" else set(phones)
    length = {form: sum(phone in counted for phone in form.split()) for form in counts}
    noise = np.random.default_rng(0).random(len(counts))
    bits = {form: 2 * len(form.split()) + 4 * extra for form, extra in zip(counts, noise, strict=True)}
    forms = Forms.encode(entries, phones)
    yardstick = Yardstick.of(forms, np.array([0, *(phone in counted for phone in phones)]))
    values = yardstick.measure(forms, np.array([bits[form] for form in entries]))
    found = {
        (name, at) if at == at else name: value for (name, at), value in zip(yardstick.statistics, values, strict=True)
    }

    def mean(chosen):
        return np.mean([counts[form] - 1 for form in chosen] or [0])

    def loss(weights):
        rates = [weights @ [1, length[form], bits[form] / len(form.split())] for form in counts]
        return -stats.poisson.logpmf([count - 1 for count in counts.values()], np.exp(rates)).sum()

    near = [(a, b) for a, b in itertools.combinations(map(str.split, counts), 2) if edit_distance(a, b) == 1]
    likeliest, lengths = sorted(counts, key=bits.get), sorted(length.values())
    edges = [math.ceil(len(counts) * tenth / 10) for tenth in range(11)]
    shortest, short, longest = (lengths[int(share * (len(counts) - 1))] for share in (0.01, 0.2, 0.99))
    _, length_slope, surprisal_slope = optimize.minimize(loss, np.zeros(3)).x
    assert [found.pop("length_slope"), found.pop("surprisal_slope")] == pytest.approx(
        [length_slope, surprisal_slope], abs=2e-3
    )
    assert found == pytest.approx({
        "pairs": sum(a == b for a, b in itertools.combinations(entries, 2)),
        "share_with_homophones": sum(count > 1 for count in counts.values()) / len(counts),
        "homophones_per_form": mean(counts),
        "largest_group": max(counts.values()),
        "homophones_of_short_forms": mean(form for form in counts if length[form] <= short),
        "homophones_of_probable_forms": mean(likeliest[: edges[2]]),
        "homophones_of_other_forms": mean(likeliest[edges[2] :]),
        "neighbours": len(near),
        "minimal_pairs": sum(len(a) == len(b) for a, b in near),
        **{("by_rank", rank): counts.most_common()[rank - 1][1] - 1 for rank in yardstick.ranks},
        **{("by_probability", at + 1): mean(likeliest[edges[at] : edges[at + 1]]) for at in range(10)},
        **{
            ("by_length", at): mean(form for form in counts if min(max(length[form], shortest), longest) == at)
            for at in range(shortest, longest + 1)
        },
    })  # fmt: skip


def test_matched_lexicons_have_the_real_lengths_and_the_models_words_within_each(device):
    file, words = finite_ngram()
    like = Forms.encode(["a"] * 300 + ["a b"] * 100 + ["a b c"] * 100, file.phones)
    yardstick = Yardstick(np.array([0] + [1] * len(file.phones)), 1, 1, 3, np.array([1]))
    drawn = draw_lexicons(build_model(file, device), like, 20, yardstick, np.random.default_rng(0), batch_size=512)
    assert {tuple(np.bincount(forms.lengths.clip(max=3))) for forms, _ in drawn} == {(0, 300, 100, 100)}
    counts = Counter(word for forms, _ in drawn for word in forms.decode(file.phones))
    single = {word: p for word, p in words.items() if " " not in word}
    expected = [6000 * p / sum(single.values()) for p in single.values()]
    assert stats.chisquare([counts[word] for word in single], expected).pvalue > 0.001
    assert drawn[0][1] == pytest.approx([-math.log2(words[word]) for word in drawn[0][0].decode(file.phones)])


def test_a_length_that_the_model_never_gives_is_explained():
    model = build_model(ngram_of(["a"], 2, 0), torch.device("cpu"))
    like, yardstick = Forms.encode(["a", "a a"], "a"), Yardstick(np.array([0, 1]), 1, 1, 2, np.array([1]))
    with pytest.raises(RenyiError, match="word of length 2"):
        draw_lexicons(model, like, 1, yardstick, np.random.default_rng(0), batch_size=512)


def test_a_comparison_holds_its_level():
    values = np.random.default_rng(0).normal(size=(21, 20_000))
    compared = compare(values[0], values[1:])
    assert ((values[0] < compared.lower) | (values[0] > compared.upper)).tolist() == (compared.p < 0.01).tolist()
    assert (compared.p < 0.01).mean() == pytest.approx(0.01, abs=0.002)


@pytest.mark.parametrize(
    ("phones", "named", "vowels"),
    [("K AE1 T ER0 Y", None, "AE1 ER0"), ("t aː ɪ̯ n̩ é j aɪ̯ ˧˥ 55 pʰ", None, "aː n̩ é aɪ̯"), ("@ t I", "@ I U", "@ I")],
)
def test_vowels(phones, named, vowels):
    assert find_vowels(phones.split(), named) == set(vowels.split())


def test_vowels_are_not_guessed_in_an_ascii_notation():
    with pytest.raises(RenyiError, match="--vowels"):
        find_vowels(["@", "t", "i"], None)
