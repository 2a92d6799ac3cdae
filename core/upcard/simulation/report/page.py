"""The HTML report: one page with no script, and nothing fetched from anywhere."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from upcard.analysis import Chart
from upcard.simulation.orders import describe_value, describe_variant
from upcard.simulation.report import figures, plots
from upcard.simulation.results import Comparison, Result

_CHART_COLOURS = 8


def to_html(outcome: Result | Comparison) -> str:
    if isinstance(outcome, Result):
        return _templates().get_template("result.html").render(result=outcome)
    template = _templates().get_template("comparison.html")
    return template.render(comparison=outcome, compared=_compared(outcome))


def _compared(comparison: Comparison) -> dict[str, str]:
    """A plot for the return and one for each mark, under their headings."""
    named = [(describe_variant(result.variant), result) for result in comparison.results]
    returns = [
        plots.Row(name, result.rtp, result.ci95, result.exact.rtp if result.exact else None)
        for name, result in named
        if result.rtp is not None
    ]
    title = "RTP per opening stake"
    drawn = {title: plots.intervals(title, returns, plots.as_percent)} if returns else {}
    for mark in figures.compared_marks(comparison):
        title = f"Mean {figures.words(mark).lower()}"
        rows = [
            plots.Row(name, found.mean, found.ci95)
            for name, result in named
            if (found := result.marks.get(mark))
        ]
        drawn[title] = plots.intervals(title, rows, plots.as_number)
    return drawn


def _chart_colours(chart: Chart) -> dict[str, str]:
    """A style for each entry of the legend. Those with the same first letter share a hue."""
    initials = list(dict.fromkeys(letters[:1] for letters in chart.legend))
    styles = {}
    for letters in chart.legend:
        family = [other for other in chart.legend if other[:1] == letters[:1]]
        shade = "" if letters == family[0] else " pale"
        styles[letters] = f"hue-{initials.index(letters[:1]) % _CHART_COLOURS}{shade}"
    return styles


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("upcard.simulation.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        figures=figures,
        plots=plots,
        chart_colours=_chart_colours,
        describe_value=describe_value,
        describe_variant=describe_variant,
    )
    return environment
