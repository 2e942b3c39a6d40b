"""When there can be no verdict, and what must be said beside one."""

from renyi.lexicon.slips import find_slip
from renyi.measure.chance.calibrated import LEVEL, CalibratedTest, Finding
from renyi.models.settings import FitSettings
from renyi.models.splits import MIN_WORDS
from renyi.study.cases import Case
from renyi.study.settings import DEFAULT_REFITS

VALIDATED_ENTRIES = (1_500, 125_000)
_FEW_IMPROBABLE = 500


def objection(case: Case) -> str | None:
    """What is known before any refit is spent."""
    lexicon, method = case.lexicon, case.method
    if case.follows_paper:
        return "the paper's test ignores that the model was fitted, and rejects random lexicons too"
    if not method.family.calibrated:
        return "this model has not passed the calibration study"
    if not case.settings.refits:
        return "the test needs refits, and --refits is 0"
    if lexicon.blind_spot and not case.settings.trust_source:
        return f"{lexicon.blind_spot}. --trust-source overrides this"
    if method.recipe != method.family.model_class.recipe(FitSettings(), case.splits):
        return "only the LSTM's default recipe has passed the calibration study"
    if len(lexicon) < MIN_WORDS:
        return f"the test needs at least {MIN_WORDS} entries"
    return find_slip(lexicon)


def objection_to_copies(test: CalibratedTest, without_copies: CalibratedTest) -> str | None:
    """Copies only add pairs. So they cannot have made a `fewer`, but they can make a `more`, or hide a `fewer`."""
    finding = test.finding(test.p)
    made_more = finding == "more" and without_copies.finding(without_copies.p) != "more"
    made_excess = finding != "fewer" and test.improbable.is_excess and not without_copies.improbable.is_excess
    if not (made_more or made_excess):
        return None
    return (
        f"the excess of homophones rests on {test.effect.pairs - without_copies.effect.pairs:,} pairs from rows that "
        "nothing tells apart: they have the same spelling, and no other gloss, etymology or entry number. Remove rows "
        "that were entered twice, or that list one word for each part of speech. Give true homonyms a number"
    )


def caveats(case: Case, test: CalibratedTest, finding: Finding) -> list[str]:
    lexicon, improbable, (smallest, largest) = case.lexicon, test.improbable, VALIDATED_ENTRIES
    notes = []
    if not smallest <= len(lexicon) <= largest or case.settings.refits < DEFAULT_REFITS:
        covered = f"{smallest:,} to {largest:,} entries, with up to {DEFAULT_REFITS} refits"
        notes.append(f"This verdict is unvalidated: the calibration study covers {covered}.")
    if lexicon.blind_spot:
        notes.append(f"This verdict was asked for although {lexicon.blind_spot}.")
    if lexicon.splits:
        notes.append("The test needs a random split, so it has a fit of its own that ignores the split column.")
    if finding == "inconclusive":
        notes.append(
            "Chance is not ruled out, and nor is a doubling or a halving: the homophones are too few, or the model "
            "misses too many of the sound patterns."
        )
    if finding == "consistent":
        notes.append("This is no proof that there is no pressure: one under the detectable effect could be missed.")
    if finding == "more" and test.effect.interval(LEVEL)[1] >= 0:
        notes.append(
            "The finding rests on improbable forms, which chance hardly ever repeats. The total alone could come from "
            "sound patterns that the model missed."
        )
    if finding == "more":
        notes.append("One word listed under two senses or spellings would also give this, so read the groups.")
    elif improbable.is_excess:
        notes.append("Improbable forms do have more homophones than chance gives, though the total does not show it.")
    elif finding != "fewer" and improbable.entries < _FEW_IMPROBABLE:
        notes.append(
            f"Only {improbable.entries:,} entries have improbable forms, and with under {_FEW_IMPROBABLE} the reuse "
            "of forms can go unseen."
        )
    if finding == "fewer" and lexicon.undercount:
        notes.append(lexicon.undercount)
    if finding == "fewer" and lexicon.has_complex_words:
        notes.append("This lexicon holds complex words, and morphology alone does this, with no avoidance.")
    return notes
