"""A study's outcomes, as the tables and files that are stored."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, fields

import numpy as np
import pandas as pd

from renyi.lexicon.entries import Lexicon
from renyi.measure.chance.calibrated import Effect
from renyi.measure.chance.monte_carlo import NullDistribution
from renyi.measure.entropy.bounds import Bounds
from renyi.runtime.runs import FORMAT_VERSION, Files, to_parquet
from renyi.serialising import to_json
from renyi.study.entropy import Entropy
from renyi.study.homophony import Case, Outcome
from renyi.study.inspection import counts
from renyi.study.lexicons import Studied, file_name
from renyi.study.refitting import Refits
from renyi.study.verdicts import Evidence, judge, objection


def study_files(studied: Sequence[Studied], outcomes: Sequence[Outcome]) -> Files:
    audit = {"format_version": FORMAT_VERSION, "lexicons": [vars(each.audit) for each in studied if each.audit]}
    files = {"audit.json": to_json(audit).encode()}
    tables = defaultdict(
        list, entries=[_entries_table(each.lexicon) for each in studied], summary=[summarise(outcomes)]
    )
    for outcome in outcomes:
        files[_model_file(outcome.case)] = outcome.fit.subject.asset.data
        own = {
            "null": null_table(outcome.analysis.null).rename(columns={"lexicon": "draw"}),
            "ladder": _ladder_table(outcome.analysis.entropy),
            "refits": _refits_table(outcome.refits),
            "curves": pd.DataFrame(outcome.fit.curve, columns=["step", "train_bits", "dev_bits"]).astype({"step": int}),
            "spectrum": pd.DataFrame(outcome.spectrum),
            "questions": outcome.answers,
            "forms": outcome.cross_fit.forms if outcome.cross_fit else None,
        }
        for name, table in own.items():
            if table is not None:
                tables[name].append(table.assign(**outcome.case.identity))
    return files | {
        f"{name}.parquet": to_parquet(pd.concat(parts, ignore_index=True)) for name, parts in tables.items()
    }


def entropy_files(entropy: Entropy) -> Files:
    """Under names of their own, so that they can share a folder with a study."""
    tables = {"entropy": pd.DataFrame([entropy.figures()]), "entropy-ladder": _ladder_table(entropy)}
    return {f"{name}.parquet": to_parquet(table) for name, table in tables.items()}


def summarise(outcomes: Sequence[Outcome]) -> pd.DataFrame:
    rows = []
    for outcome, verdict in zip(outcomes, judge([_evidence(outcome) for outcome in outcomes]), strict=True):
        case, lexicon, protocol = outcome.case, outcome.case.lexicon, outcome.case.settings.protocol
        rows.append(
            case.identity
            | {"protocol": protocol, "entry_definition": lexicon.entry_definition}
            | counts(lexicon)
            | {"rows_dropped": lexicon.drops.counts.total()}
            | outcome.analysis.figures(lexicon.pairs, paper=protocol == "paper")
            | verdict
            | {"model_file": _model_file(case)}
            | case.published
        )
    return pd.DataFrame(rows).astype({"verdict": "string", "paper_rejects": "boolean", "below_floor": "boolean"})


def null_table(null: NullDistribution) -> pd.DataFrame:
    draws = np.arange(len(null.pairs))
    return pd.DataFrame({"lexicon": draws, "pairs": null.pairs, "sample_entropy": null.sample_entropies})


def words_table(columns: dict[str, list[str]], bits: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(columns, dtype="str").assign(surprisal_bits=bits, probability=np.exp2(-bits))


def _evidence(outcome: Outcome) -> Evidence:
    case = outcome.case
    return Evidence(
        case.lexicon,
        (case.method.kind, case.seed),
        outcome.refits and Effect.against(*outcome.refits, len(case.lexicon)),
        objection(case.lexicon, case.method, case.splits, case.settings),
        outcome.cross_fit and outcome.cross_fit.floor,
        case.settings.trust_source or not case.lexicon.blind_spot,
    )


def _entries_table(lexicon: Lexicon) -> pd.DataFrame:
    texts = pd.DataFrame({"word": lexicon.words, "pronunciation": lexicon.forms, **lexicon.details}, dtype="str")
    return texts.assign(line=lexicon.lines, homophones=lexicon.homophones, lexicon=lexicon.name)


def _ladder_table(entropy: Entropy) -> pd.DataFrame:
    types = {field.name: field.type for field in fields(Bounds)}
    return pd.DataFrame(map(asdict, entropy.ladder), columns=list(types)).astype(types).assign(order=entropy.order)


def _refits_table(refits: Refits | None) -> pd.DataFrame:
    observed_gap, gaps, pairs = refits or (math.nan, np.empty(0), np.empty(0, np.int64))
    return pd.DataFrame({"refit": np.arange(len(gaps)), "pairs": pairs, "gap": gaps}).assign(observed_gap=observed_gap)


def _model_file(case: Case) -> str:
    return f"models/{file_name(case.lexicon.name)}-{case.method.kind}-{case.seed}.safetensors"
