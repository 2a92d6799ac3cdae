"""Finds the strategy that an analyst asked for."""

import re
from dataclasses import replace
from functools import lru_cache

from upcard.analysis import Chart, StrategySpec
from upcard.errors import BadStrategy
from upcard.fields import shown, unknown_name
from upcard_blackjack.rules import Rules
from upcard_blackjack.strategy.chart_file import read_chart
from upcard_blackjack.strategy.grid import Grid, stick_on
from upcard_blackjack.strategy.policy import Policy

_NAMES = ("optimal", "basic", "stick-on:N", "csv")
_STICK_TOTALS = range(4, 22)


@lru_cache(maxsize=16)
def policy_for(rules: Rules, spec: StrategySpec) -> Policy:
    if _name(spec) == "optimal":
        from upcard_blackjack.exact.best_play import optimal_policy

        return optimal_policy(rules)
    return grid_for(rules, spec).policy(rules)


def chart_for(rules: Rules, spec: StrategySpec) -> Chart:
    chart = grid_for(rules, spec).chart()
    if _name(spec) == "csv" and spec.csv is not None:
        from upcard_blackjack.strategy.chart_note import chart_note

        return replace(chart, note=chart_note(rules, spec.csv))
    if _name(spec) != "optimal":
        return chart
    note = "A grid cannot tell hands of one total apart, as optimal does, so this is basic's chart."
    return replace(chart, note=note)


def grid_for(rules: Rules, spec: StrategySpec) -> Grid:
    name = _name(spec)
    if name in ("optimal", "basic"):
        from upcard_blackjack.exact.best_play import basic_grid

        return basic_grid(rules)
    if name == "csv":
        if spec.csv is None:
            raise BadStrategy("the strategy csv needs the text of a chart")
        return read_chart(spec.csv)
    if name.partition(":")[0] == "stick-on":
        return stick_on(_stick_total(name))
    raise BadStrategy(unknown_name("strategy", spec.name, _NAMES))


def _name(spec: StrategySpec) -> str:
    return spec.name.strip().lower()


def _stick_total(name: str) -> int:
    match = re.fullmatch(r"stick-on: *([0-9]{1,2})", name)
    if match is None or int(match[1]) not in _STICK_TOTALS:
        allowed = f"a total from {_STICK_TOTALS[0]} to {_STICK_TOTALS[-1]}, such as stick-on:17"
        raise BadStrategy(f"strategy {shown(name)}: stick-on takes {allowed}")
    return int(match[1])
