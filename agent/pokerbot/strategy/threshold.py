"""The default strategy: fixed equity thresholds."""

from dataclasses import dataclass

from pokerbot.poker import Decision, Spot, Verdict
from pokerbot.strategy.base import StrategyError


@dataclass(frozen=True)
class Threshold:
    """Equity thresholds in percent. `raise_size` is a fraction of the pot after calling."""

    raise_at: float = 70
    call_at: float = 40
    raise_size: float = 0.5

    def __post_init__(self) -> None:
        is_numeric = all(isinstance(value, int | float) for value in vars(self).values())
        if not (is_numeric and 0 <= self.call_at <= self.raise_at <= 100 and self.raise_size >= 0):
            raise StrategyError(
                f"{self!r} requires numbers with 0 <= call_at <= raise_at <= 100"
                " and raise_size >= 0"
            )

    def __call__(self, spot: Spot) -> Decision:
        equity_pct = round(100 * spot.equity, 2)
        prefix = f"Equity {equity_pct:.2f}% is"
        if equity_pct >= self.raise_at:
            amount = spot.raise_by(self.raise_size)
            return Decision(Verdict.RAISE, f"{prefix} at least {self.raise_at:g}%.", amount)
        if equity_pct >= self.call_at:
            return Decision(Verdict.CALL, f"{prefix} from {self.call_at:g}% to {self.raise_at:g}%.")
        return Decision(Verdict.FOLD, f"{prefix} below {self.call_at:g}%.")

    def __str__(self) -> str:
        return (
            f"Raise with equity of {self.raise_at:g}% or more, call or check with"
            f" {self.call_at:g}% or more, and otherwise fold, even when checking is free, as the"
            f" exercise demands. A raise adds the call and then {self.raise_size:.0%} of the pot"
            " after calling, or the minimum legal raise if that is more."
        )
