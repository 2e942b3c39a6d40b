"""The frame of a report: one HTML file that needs no network, with its figures also as PDF."""

import base64
import html
import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import jinja2
import matplotlib
import pandas as pd
from fontTools import subset
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from renyi.report.text import bits, printable, with_code_points

# Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
BLUE, RED, GREEN, ORANGE, PINK, GREY, INK = "#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#9aa0a6", "#1c1e21"

_COLUMN_INCHES = 3.4  # a column of a two-column paper, and about the width of a phone
_STYLE: Any = {
    "font.size": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.unicode_minus": False,  # it would need a second font subset in the PDF
    "legend.frameon": False,
    "legend.fontsize": 7,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "text.parse_math": False,  # users' words may hold a $
    "svg.fonttype": "none",
    "svg.hashsalt": "renyi",
}
# Many journals refuse Type 3 fonts. STIX matches their Times, and is much quicker to embed than DejaVu.
_PAPER_STYLE: Any = {"pdf.fonttype": 42, "font.sans-serif": ["STIXGeneral"]}
_FONT = Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf")

type Drawing = Callable[[Axes], None]


@dataclass
class Page:
    """Gathers a report's files while its template asks for figures."""

    package: str
    """Holds the folder `templates`."""
    files: dict[str, bytes] = field(default_factory=dict)

    def render(self, template: str, **context: Any) -> dict[str, bytes]:
        text = render_template(self.package, template, figure=self.figure, **context)
        font = _embedded_font(html.unescape(text))
        return {"report.html": text.replace("<style>", f"<style>{font}", 1).encode()} | self.files

    def figure(self, name: str, draw: Drawing, *, height: float = 2.5, left: float = 0.6) -> Markup:
        """Inline SVG. Sizes are in inches, and fixed, since finding a layout takes as long as drawing."""
        svg, pdf = io.StringIO(), io.BytesIO()
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")  # a browser has others
            width = _COLUMN_INCHES + left - 0.6
            figure = Figure((width, height))
            axes = figure.add_axes((left / width, 0.45 / height, 1 - (left + 0.15) / width, 1 - 0.75 / height))
            draw(axes)
            if axes.get_legend_handles_labels()[1]:
                figure.legend(loc="upper right", ncols=4, columnspacing=1, handlelength=1.4, handletextpad=0.4)
            figure.savefig(svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"]))
            with matplotlib.rc_context(_PAPER_STYLE):
                figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        self.files[f"figures/{name}.pdf"] = pdf.getvalue()
        return Markup(svg.getvalue()[svg.getvalue().index("<svg") :])


def render_template(package: str, template: str, **context: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package), jinja2.PackageLoader("renyi.report")]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {"bits": bits, "count": "{:,.0f}".format, "percent": "{:.1%}".format, "p": "{:.2g}".format}
    environment.filters["code_points"] = with_code_points
    environment.globals |= {"partial": partial, "pd": pd, "rows_of": rows_of}
    return environment.get_template(template).render(context)


def rows_of(table: pd.DataFrame, **values: Any) -> pd.DataFrame:
    for column, value in values.items() if len(table) else ():
        table = table[table[column] == value]
    return table


def log_axis(axis: Any, labels: str = "{x:,.10g}") -> None:
    """With plain labels, and no minor ticks, which are slow to draw."""
    axis.axes.set(**{f"{axis.axis_name}scale": "log"})
    axis.set_major_formatter(labels)
    axis.set_minor_locator(NullLocator())


def _embedded_font(text: str) -> str:
    """DejaVu Sans has the whole IPA, which a reader's fonts may not. Only the page's own characters go in."""
    options = subset.Options(
        flavor="woff", hinting=False, notdef_outline=True, layout_features=["ccmp", "mark", "mkmk"], name_IDs=["*"]
    )
    options.drop_tables += ["FFTM", "MATH", "kern"]
    font, subsetter, woff = subset.load_font(_FONT, options), subset.Subsetter(options), io.BytesIO()
    subsetter.populate(text="".join(set(text)))
    subsetter.subset(font)
    subset.save_font(font, woff, options)
    source = f"data:font/woff;base64,{base64.b64encode(woff.getvalue()).decode()}"
    return f"@font-face {{ font-family: 'DejaVu Sans'; src: url({source}); }}"
