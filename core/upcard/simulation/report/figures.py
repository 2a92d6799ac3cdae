"""A result's figures in words, the same on the page and in the terminal."""

from typing import NamedTuple

from upcard.simulation.orders import describe_value
from upcard.simulation.results import OUTCOMES, Comparison, Distribution, Result
from upcard.simulation.statistics import Interval

UNKNOWN = "n/a"


class Figure(NamedTuple):
    label: str
    value: str
    detail: str = ""


def percent(fraction: float | None, decimals: int = 4) -> str:
    return UNKNOWN if fraction is None else f"{fraction:,.{decimals}%}"


def number(value: float | None, decimals: int = 2) -> str:
    return UNKNOWN if value is None else f"{value:,.{decimals}f}"


def words(name: str) -> str:
    return name.replace("_", " ").capitalize()


def returns(result: Result) -> list[Figure]:
    if result.rtp is None:
        return []
    figures = [Figure("RTP per opening stake", percent(result.rtp), _interval(result.ci95))]
    if result.exact:
        figures.append(Figure("Exact RTP", percent(result.exact.rtp), _agreement(result)))
    exact_std_dev = result.exact and result.exact.std_dev
    return [
        *figures,
        Figure(
            "RTP per total staked",
            percent(result.rtp_per_total_staked),
            _interval(result.ci95_per_total_staked),
        ),
        Figure(
            "Standard deviation",
            number(result.std_dev, 4),
            "opening stakes" + (f"; exactly {exact_std_dev:.4f}" if exact_std_dev else ""),
        ),
    ]


def rates(result: Result) -> list[Figure]:
    return [Figure(f"{words(name)} rate", percent(rate, 3)) for name, rate in result.rates.items()]


def money(result: Result) -> list[Figure]:
    if (largest := result.largest_exposure) is None:
        return []
    return [
        Figure("Rake", percent(result.rake), "of the opening stake"),
        Figure("Largest exposure", _stakes(largest.player_win), "the house's worst round"),
        Figure("Largest payout", _stakes(largest.payout), "stakes included"),
        Figure("Most staked", _stakes(largest.staked), "in one round"),
        Figure("Largest loss", _stakes(largest.player_loss), "the player's worst round"),
    ]


def spread_marks(result: Result) -> dict[str, Distribution]:
    """The marks that a single rate cannot sum up."""
    return {
        name: found
        for name, found in result.marks.items()
        if name in OUTCOMES or name not in result.rates
    }


def means(result: Result) -> list[Figure]:
    return [
        Figure(
            f"Mean {words(name).lower()}",
            number(found.mean),
            f"median {found.percentiles['50']:,}; from {found.min:,} to {found.max:,}",
        )
        for name, found in spread_marks(result).items()
    ]


def provenance(result: Result) -> list[Figure]:
    speed = f"{result.rounds / result.seconds:,.0f} rounds a second" if result.seconds else ""
    return [
        Figure("Strategy", result.strategy),
        Figure("Rounds", f"{result.rounds:,}", f"played by the game's {result.method}"),
        Figure("Time", f"{result.seconds:,.2f} s", speed),
        Figure("Seed", str(result.seed)),
        Figure("Version", f"Upcard {result.version}", f"{result.game} {result.game_version}"),
    ]


def notes(result: Result) -> list[str]:
    exact_note = result.exact and result.exact.note
    return ([f"Exact figure: {exact_note}"] if exact_note else []) + result.notes


def compared_marks(comparison: Comparison) -> list[str]:
    return sorted({name for result in comparison.results for name in spread_marks(result)})


def comparison_columns(comparison: Comparison) -> dict[str, list[str]]:
    """Each heading with its cells. A column in which nothing is known is left out."""
    results = comparison.results
    columns = {
        "RTP": [percent(result.rtp) for result in results],
        "± 95%": [percent(_margin(result.ci95)) for result in results],
        "Exact RTP": [percent(result.exact.rtp if result.exact else None) for result in results],
        "Std dev": [number(result.std_dev, 4) for result in results],
    }
    for name in compared_marks(comparison):
        found = (result.marks.get(name) for result in results)
        columns[f"Mean {words(name).lower()}"] = [
            number(each.mean if each else None) for each in found
        ]
    swept = {
        name: [describe_value(result.variant[name]) for result in results]
        for name in comparison.sweep
    }
    return swept | {name: cells for name, cells in columns.items() if set(cells) != {UNKNOWN}}


def _interval(ci95: Interval | None) -> str:
    return f"95% interval {percent(ci95[0])} to {percent(ci95[1])}" if ci95 else ""


def _margin(ci95: Interval | None) -> float | None:
    return (ci95[1] - ci95[0]) / 2 if ci95 else None


def _agreement(result: Result) -> str:
    if not (result.exact and result.ci95):
        return ""
    is_inside = result.ci95[0] <= result.exact.rtp <= result.ci95[1]
    return f"{'inside' if is_inside else 'outside'} the simulated interval"


def _stakes(multiple: float) -> str:
    return f"{round(multiple, 4):,g} {'stake' if multiple == 1 else 'stakes'}"
