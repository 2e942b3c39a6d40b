"""Divides a command's flags into panels, with its own first."""

from cyclopts.help import DefaultFormatter, HelpPanel
from rich.console import Console, ConsoleOptions

from renyi.lexicon.settings import CHOICES, Reading
from renyi.models.settings import LstmSettings, NgramSettings
from renyi.runtime.settings import Execution
from renyi.study.settings import Accuracy, QuestionSettings

_SELECTION = ("language", "where", "exclude")
_PANELS = {
    "How tight the entropy's interval is": list(Accuracy.model_fields),
    "The other questions": list(QuestionSettings.model_fields),
    "The models": [*NgramSettings.model_fields, *LstmSettings.model_fields],
    "What counts as an entry": [*_SELECTION, *CHOICES],
    "Reading the input": [name for name in Reading.model_fields if name not in (*_SELECTION, *CHOICES)],
    "Where it runs": list(Execution.model_fields),
}
_TITLE_OF_FLAG = {f"--{name.replace('_', '-')}": title for title, names in _PANELS.items() for name in names}


def show_panel(console: Console, options: ConsoleOptions, panel: HelpPanel) -> None:
    """A flag or two are not worth a panel."""
    divided: dict[str | None, list] = {title: [] for title in (None, *_PANELS)}
    titles = [_TITLE_OF_FLAG.get(entry.display_labels[0]) for entry in panel.entries]
    for entry, title in zip(panel.entries, titles, strict=True):
        divided[title if titles.count(title) > 2 else None].append(entry)
    for title, entries in divided.items():
        if entries:
            DefaultFormatter()(console, options, panel.copy(title=title or panel.title, entries=entries))


def show_default(value: object) -> str | None:
    """As it would be typed. A default that is nothing is not shown."""
    if isinstance(value, tuple):
        return ", ".join(map(str, value)) or None
    return None if value is None or value is False else str(value)
