"""The CSV report: one row for each result."""

from dataclasses import asdict

from upcard import spreadsheet
from upcard.moves import Json, JsonObject
from upcard.simulation.orders import STRATEGY, describe_value
from upcard.simulation.results import Comparison, Distribution, Result
from upcard.simulation.statistics import Interval


def to_csv(outcome: Result | Comparison) -> str:
    results = outcome.results if isinstance(outcome, Comparison) else [outcome]
    rows = [_row(result) for result in results]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    cells = ([_cell(row.get(column)) for column in columns] for row in rows)
    return spreadsheet.to_csv([columns, *cells])


def _row(result: Result) -> JsonObject:
    exact, exposure = result.exact, result.largest_exposure
    row = {
        "table": result.table,
        "title": result.title,
        "strategy": result.variant.get(STRATEGY, result.strategy),
        **_prefixed("rule", result.rules),
        "rounds": result.rounds,
        "rtp": result.rtp,
        **_ends("ci95", result.ci95),
        "exact_rtp": exact and exact.rtp,
        "std_dev": result.std_dev,
        "exact_std_dev": exact and exact.std_dev,
        "rtp_per_total_staked": result.rtp_per_total_staked,
        **_ends("ci95_per_total_staked", result.ci95_per_total_staked),
        "rake": result.rake,
        **_prefixed("largest", asdict(exposure) if exposure else {}),
        **_prefixed("rate", result.rates),
    }
    for name, distribution in result.marks.items():
        row |= _prefixed(name, _summary(distribution, is_rate=name in result.rates))
    provenance = ("seed", "stake", "game", "game_version", "version", "method", "seconds")
    return row | {name: getattr(result, name) for name in provenance}


def _summary(found: Distribution, is_rate: bool) -> JsonObject:
    if is_rate:
        return {"mean": found.mean}
    percentiles = {f"p{percent}": value for percent, value in found.percentiles.items()}
    spread = {"std_dev": found.std_dev, "min": found.min, **percentiles, "max": found.max}
    return {"mean": found.mean, **_ends("ci95", found.ci95), **spread}


def _prefixed(prefix: str, values: JsonObject) -> JsonObject:
    return {f"{prefix}_{name}": value for name, value in values.items()}


def _ends(name: str, interval: Interval | None) -> JsonObject:
    low, high = interval or (None, None)
    return {f"{name}_low": low, f"{name}_high": high}


def _cell(value: Json) -> Json:
    return describe_value(value) if isinstance(value, bool | list | dict) else value
