"""The strategy interface, its errors, and validation of a strategy's decisions."""

import contextlib
import operator
import pkgutil
import textwrap
import traceback
from collections.abc import Callable

from pokerbot.errors import PokerbotError
from pokerbot.poker import Decision, Spot, Verdict

type Strategy = Callable[[Spot], Decision]

UNANSWERED_PREFIX = "No usable answer from the model"
"""The stored prefix of the reason for a check or fold that replaced a model's unusable answer."""
_VERDICTS = {verdict.value: verdict for verdict in Verdict}
_MAX_REPR_LENGTH = 200


class StrategyError(PokerbotError):
    """A strategy failed to load, raised an exception, or returned an illegal decision."""

    spot: Spot | None = None
    """The strategy's input, if the error occurred during a decision."""
    traceback = ""
    """The formatted frames of the strategy's code, if it raised an exception."""


class CallLimitError(StrategyError):
    """No further request may be sent to a language model."""


def is_unanswered(reason: str) -> bool:
    """Return whether `reason` belongs to the fallback for a model's unusable answer."""
    return reason.startswith(UNANSWERED_PREFIX)


def request_decision(strategy: Strategy, spot: Spot) -> Decision:
    """Call `strategy` and validate its decision, which has an amount only for a legal raise."""
    try:
        return _validate_decision(strategy(spot), spot)
    except KeyboardInterrupt, CallLimitError:
        raise
    except StrategyError as error:
        error.spot = spot
        raise
    except BaseException as error:
        failure = StrategyError(f"the strategy {describe_exception(error)}")
        failure.spot = spot
        strategy_frames = error.__traceback__ and error.__traceback__.tb_next
        failure.traceback = "".join(traceback.format_exception(type(error), error, strategy_frames))
        raise failure from error


def describe_exception(error: BaseException) -> str:
    """Return a verb phrase that names `error` and its last frame outside the import system."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)[1:]
        if "importlib" not in frame.filename and frame.filename != pkgutil.__file__
    ]
    location = f" at {frames[-1].filename}, line {frames[-1].lineno}" if frames else ""
    if isinstance(error, SystemExit):
        return f"called sys.exit({error.code!r}){location}"
    return f"raised {error!r}{location}"


def _validate_decision(decision: object, spot: Spot) -> Decision:
    if not (
        isinstance(decision, Decision)
        and isinstance(decision.verdict, str)
        and (verdict := _VERDICTS.get(decision.verdict))
    ):
        raise StrategyError(
            f"the strategy returned {_shorten_repr(decision)}, not a Decision with a Verdict"
        )
    reason, amount = str(decision.reason), None
    if not reason.isascii():
        reason = reason.encode(errors="replace").decode()  # JSON cannot store lone surrogates
    if verdict is Verdict.RAISE and spot.min_raise is not None:
        amount = _validate_amount(decision.amount, spot.min_raise, spot.stack)
    if verdict is decision.verdict and reason is decision.reason and amount is decision.amount:
        return decision
    return Decision(verdict, reason, amount)


def _validate_amount(amount: int | None, min_raise: int, stack: int) -> int:
    with contextlib.suppress(TypeError):
        if min_raise <= (chips := operator.index(min_raise if amount is None else amount)) <= stack:
            return chips
    raise StrategyError(
        f"the strategy's raise of {_shorten_repr(amount)} is illegal: the amount must be an integer"
        f" from {min_raise} to {stack}"
    )


def _shorten_repr(value: object) -> str:
    return textwrap.shorten(repr(value), _MAX_REPR_LENGTH, placeholder=" …")
