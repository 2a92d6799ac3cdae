"""A profile is what a market allows its players. A session names one."""

from dataclasses import dataclass
from typing import Any

from marshmallow import ValidationError, fields

from upcard.fields import Flag, Settings, Whole, shown

DEFAULT_PROFILE = "default"
_LONGEST_ROUND_SECONDS = 3600


@dataclass(frozen=True, slots=True)
class Profile:
    autoplay: bool = True
    turbo: bool = True
    stake_steps: bool = True
    """Whether autoplay may change the stake after a loss or a win."""
    min_round_seconds: float = 0
    """From the start of one round to the start of the player's next."""
    one_round_at_a_time: bool = False
    show_session: bool = False
    reality_check_minutes: int | None = None


class _Seconds(fields.Float):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> float:
        if type(value) not in (int, float) or not 0 <= value <= _LONGEST_ROUND_SECONDS:
            allowed = f"a number from 0 to {_LONGEST_ROUND_SECONDS}"
            raise ValidationError(f"must be {allowed}, not {shown(value)}")
        seconds: float = value
        return seconds


class ProfileSettings(Settings):
    autoplay = Flag()
    turbo = Flag()
    stake_steps = Flag()
    min_round_seconds = _Seconds()
    one_round_at_a_time = Flag()
    show_session = Flag()
    reality_check_minutes = Whole(1, 24 * 60)
