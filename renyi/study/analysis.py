"""The analysis of one trained model against one lexicon: a row of the paper's Table 1."""

from dataclasses import dataclass
from typing import Any

from renyi.measure.chance.monte_carlo import NullDistribution
from renyi.models.splits import Splits
from renyi.runtime.crew import Crew
from renyi.runtime.shard import Plan
from renyi.study.entropy import Entropy, measure_entropy
from renyi.study.fitting import CrossEntropies, cross_entropies
from renyi.study.null import draw_null
from renyi.study.settings import EntropySettings, NullSettings
from renyi.study.subject import Subject


@dataclass(frozen=True)
class Analysis:
    subject: Subject
    cross_entropies: CrossEntropies
    entropy: Entropy
    null: NullDistribution

    def figures(self, observed_pairs: int, *, paper: bool) -> dict[str, Any]:
        entropy, tails = self.entropy, self.null.tails(observed_pairs)
        enumerated = entropy.figures()
        return {
            **vars(self.cross_entropies),
            "shannon": entropy.shannon,
            "shannon_se": entropy.shannon_se,
            "h2_lower": entropy.lower,
            "h2_upper": entropy.upper,
            "exact": entropy.exact,
            **{name: enumerated.get(name, float("nan")) for name in _ENUMERATED},
            **self.null.figures(),
            "p_fewer": tails.fewer,
            "p_more": tails.more,
            "p_fixed": tails.two_sided,
            "paper_rejects": tails.paper_rejects if paper else None,
        }


_ENUMERATED = ("delta", "truncated", "theorem_bound", "mean_reached_surprisal")


def analyse(
    subject: Subject, splits: Splits, entropy: EntropySettings, null: NullSettings, crew: Crew
) -> Plan[Analysis]:
    crown = yield from subject.crown()
    parts = yield [
        cross_entropies(subject, splits),
        measure_entropy(subject, entropy, crew, crown),
        draw_null(subject, null, crown),
    ]
    return Analysis(subject, *parts)
