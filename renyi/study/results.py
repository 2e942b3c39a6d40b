"""Gathers what the steps returned into the files that are stored."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from renyi.lexicon.entries import Lexicon
from renyi.runtime.runs import FORMAT_VERSION, Files, to_parquet
from renyi.serialising import to_json
from renyi.study.cases import Case
from renyi.study.lexicons import AuditedLexicon
from renyi.study.steps.result import StepResult


def study_files(
    lexicons: Sequence[AuditedLexicon], cases: Sequence[Case], results: Sequence[Sequence[StepResult]]
) -> Files:
    audit = {"format_version": FORMAT_VERSION, "lexicons": [vars(each.audit) for each in lexicons if each.audit]}
    files, rows = {"audit.json": to_json(audit).encode()}, []
    types: dict[str, str] = {}
    tables = defaultdict(list, entries=[_entries_table(each.lexicon) for each in lexicons])
    for case, steps in zip(cases, results, strict=True):
        row = case.columns()
        for step in steps:
            row |= step.columns()
            types |= step.NULLABLE_TYPES
            files |= step.files()
            for name, table in step.tables().items():
                tables[name].append(table.assign(**case.identity))
        rows.append(row | {"model_file": case.model_file} | case.published)
    tables["summary"] = [pd.DataFrame(rows).astype(types)]
    return files | {
        f"{name}.parquet": to_parquet(pd.concat(parts, ignore_index=True)) for name, parts in tables.items()
    }


def _entries_table(lexicon: Lexicon) -> pd.DataFrame:
    texts = pd.DataFrame({"word": lexicon.words, "pronunciation": lexicon.forms, **lexicon.details}, dtype="str")
    return texts.assign(line=lexicon.lines, homophones=lexicon.homophones, lexicon=lexicon.name)
