"""Ranges as weights over the 1,326 two-card combos, and the parser of range notation."""

import re
import warnings
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pokerbot.errors import PokerbotWarning
from pokerbot.poker import RANKS, SUITS, CardError, parse_cards
from pokerbot.poker.cards import normalize_text

Range = NDArray[np.float64]
"""Relative weights, in the order of `COMBOS`."""
_Mask = NDArray[np.bool_]

COMBOS: NDArray[np.intp] = np.column_stack(np.triu_indices(52, 1))
"""Every two-card combo, as indices into `DECK`, shape (1326, 2)."""
COMBO_MASKS: NDArray[np.uint64] = (np.uint64(1) << COMBOS.astype(np.uint64)).sum(axis=1)
"""By combo, a 52-bit mask of its cards."""
COMBO_INDICES: NDArray[np.intp] = np.zeros((52, 52), np.intp)
"""By two indices into `DECK`, the combo's index in `COMBOS`."""
COMBO_INDICES[COMBOS[:, 0], COMBOS[:, 1]] = COMBO_INDICES[COMBOS[:, 1], COMBOS[:, 0]] = range(
    len(COMBOS)
)

_HIGH_RANK, _LOW_RANK = (COMBOS % 13).max(axis=1), (COMBOS % 13).min(axis=1)
SUITED: _Mask = COMBOS[:, 0] // 13 == COMBOS[:, 1] // 13
CELL_INDICES: NDArray[np.intp] = 168 - np.where(
    SUITED, 13 * _HIGH_RANK + _LOW_RANK, 13 * _LOW_RANK + _HIGH_RANK
)
"""By combo, its index in `CELLS`."""
CELLS = tuple(
    RANKS[max(row, column)] + RANKS[min(row, column)] + "s" * (row > column) + "o" * (row < column)
    for row in range(12, -1, -1)
    for column in range(12, -1, -1)
)
"""The 13×13 grid of starting hands, row by row: AA, AKs, AQs and on to 22."""

STARTING_HAND_ORDER = """
AA KK QQ JJ TT AKs 99 AQs AKo AJs KQs 88 ATs KJs AQo QJs KTs AJo KQo QTs A9s 77 ATo JTs KJo A8s
K9s QJo A7s KTo Q9s A5s 66 QTo A6s J9s A9o A4s T9s K8s JTo A3s K7s A8o Q8s K9o A2s J8s K6s 55 T8s
A7o 98s Q9o K5s A5o J9o Q7s T9o A6o K4s A4o K8o J7s Q6s T7s K3s 97s 87s A3o 44 Q5s K7o K2s Q8o J8o
Q4s A2o T8o J6s K6o 76s T6s 98o 86s Q3s 96s J5s K5o Q2s J4s 33 Q7o 65s K4o 75s J7o J3s T5s T7o 85s
Q6o 87o 97o 95s K3o T4s J2s 54s Q5o 64s K2o T3s 22 74s Q4o T2s 84s 76o J6o 94s 86o T6o 53s 96o 93s
Q3o J5o 63s 43s 92s Q2o 73s J4o 65o 83s 75o 52s 82s 85o T5o J3o 95o 42s 54o 62s T4o J2o 72s 64o
32s T3o 74o 84o T2o 94o 53o 93o 63o 43o 92o 73o 83o 52o 82o 42o 62o 72o 32o
"""
"""The order that `15%` refers to: equity against three random hands, over 10⁷ deals each."""

_RANK = "(?:10|[2-9tjqka])"
_CARD, _WILD = f"{_RANK}[shdc]", f"(?:{_RANK}|x)[shdcx]"
_NUMBER = r"(?:\d{1,20}(?:\.\d*)?|\.\d+)(?:e-?\d{1,3})?"
_GRAMMAR = rf"""
      [ ,;{{}}'"]+ | \#\w+\#                                    # separators, and eval7's tags
    | (?P<open> {_NUMBER} %? ) [ ]? \(                          # 0.8(AKs, AQs)  40%(ATs+)
    | \[ (?P<open_percent> {_NUMBER} ) %? \]                    # [50]QQ, JJ[/50]
    | (?P<close> \) | \[ / (?: {_NUMBER} %? )? \] )
    | (?P<hands>
          (?: (?P<skip> {_NUMBER} ) %? - )? (?P<top> {_NUMBER} ) [ ]? %     # 15%  5-15%
        | (?P<all> random | any (?: [ ] two )? | xx )
        | (?P<first_combo> {_CARD}{_CARD} ) - (?P<last_combo> {_CARD}{_CARD} )  # AhKh-AhTh
        | (?P<cards> {_CARD} [ ,]* {_CARD} | {_WILD} {_WILD} )              # AhKh  AhXh  XxXx
        | (?P<high> {_RANK} ) x (?P<high_suits> [so]? )                     # Axs
        | (?P<first> {_RANK}{{2}} ) (?P<suits> [so]? )                      # AKs  TT+  A2s-A5s
          (?: (?P<plus> \+ ) | - (?P<last> {_RANK}{{2}} ) (?P<last_suits> [so]? ) )?
      )
      (?: [:@] (?! 0,\d+ (?: $ | [ ,;] ) ) (?P<weight> {_NUMBER} %? ) )?    # AKs:0.5, not AKs:0,5
      (?= $ | [ ,;{{}}'")\[] )
"""
_MASK_BY_SUFFIX = {"": np.ones(len(COMBOS), bool), "s": SUITED, "o": ~SUITED}
_CLOSING_DELIMITERS = {"open": ")", "open_percent": "["}


def parse_range(text: str) -> Range:
    """Parse known cards or range notation. If a combo occurs twice, its last weight applies.

    >>> int(parse_range("TT+, AQs+").sum()), int(parse_range("Kh Kd").sum())
    (38, 1)
    >>> float(parse_range("AKs:0.5, [25]QQ[/25]").sum())
    3.5
    """
    weights = np.zeros(len(COMBOS))
    closing_delimiter, group_weight, is_empty = "", 1.0, True
    for token in _tokenize_range(text):
        if token.lastgroup in _CLOSING_DELIMITERS and not closing_delimiter:
            closing_delimiter = _CLOSING_DELIMITERS[token.lastgroup]
            group_weight = _parse_weight(token["open"] or token["open_percent"] + "%")
        elif token["close"] and token["close"][0] == closing_delimiter:
            closing_delimiter, group_weight = "", 1.0
        elif token["hands"]:
            weight, indices = _parse_weight(token["weight"] or "1"), _parse_item(token["hands"])
            if token["plus"]:
                _warn_if_plus_adds_nothing(token)
            if weight > 1:
                raise CardError(f"the weight in {token[0]!r} is above 1: write 0.5 or 50%")
            weights[indices], is_empty = group_weight * weight, False
        elif token.lastgroup:
            raise CardError(
                f"{token[0]!r} is an unmatched or nested weight delimiter:"
                " write 0.8(AKs, AQs) or [50]QQ[/50]"
            )
    if closing_delimiter:
        raise CardError("a weight's group is not closed: write 0.8(AKs, AQs) or [50]QQ[/50]")
    if is_empty:
        raise CardError("the range is empty: write cards or a range, as in KhKd or 'TT+, AQs+'")
    return weights


def _tokenize_range(text: str) -> Iterator[re.Match[str]]:
    normalized = re.sub(" ?[-–—−] ?", "-", " ".join(normalize_text(text).split()))
    normalized = re.sub(" ?([:@]) ?", r"\1", normalized.replace(" +", "+"))
    grammar, offset = re.compile(_GRAMMAR, re.VERBOSE), 0
    while offset < len(normalized):
        token = grammar.match(normalized, offset)
        if not token:
            if mistyped := re.match(f"{_CARD}[ ,]*[^ ,;:+-]{{2}}(?![^ ,;])", normalized[offset:]):
                parse_cards(mistyped[0])  # raises an error that names the invalid card
            raise _make_syntax_error(
                re.split("[ ;]|,(?![0-9]+(?:$|[ ,;]))", normalized[offset : offset + 40])[0]
            )
        yield token
        offset = token.end()


def _make_syntax_error(item: str) -> CardError:
    return CardError(
        f"{item!r} is not a hand or a range: write KhKd, AKs, TT+, AQo+, A2s-A5s, 15% or AKs:0.5"
    )


def _parse_weight(text: str) -> float:
    weight = float(text.rstrip("%")) / (100 if text.endswith("%") else 1)
    if weight > (1 if text.endswith("%") else 1e6):
        raise CardError(f"the weight {text} is too large")
    return weight


@lru_cache(maxsize=2048)
def _parse_item(item: str) -> NDArray[np.intp]:
    """Return the indices of the combos in one normalized item without a weight."""
    indices = np.flatnonzero(_select_combos(next(_tokenize_range(item))))
    if not len(indices):
        raise _make_syntax_error(item)
    return indices


def _warn_if_plus_adds_nothing(token: re.Match[str]) -> None:
    high, low = _parse_ranks(token["first"])
    if high - low == 1 and RANKS[high] != "A":
        item = RANKS[high] + RANKS[low] + token["suits"]
        warnings.warn(
            f"the + in {item}+ adds no hand, since it raises only the kicker:"
            f" for all higher connectors, write {item}-AK{token['suits']}",
            PokerbotWarning,
            skip_file_prefixes=(str(Path(__file__).parents[1]),),
        )


def _select_combos(token: re.Match[str]) -> _Mask:
    if token["all"]:
        return _MASK_BY_SUFFIX[""]
    if token["top"]:
        return _select_percentile_range(float(token["skip"] or 0), float(token["top"]))
    if token["cards"]:
        if "x" not in token["cards"]:
            parse_cards(token["cards"])  # rejects a duplicate card
        first_mask, second_mask = map(_match_cards, re.findall(_WILD, token["cards"]))
        first, second = COMBOS.T
        return np.asarray(
            first_mask[first] & second_mask[second] | first_mask[second] & second_mask[first]
        )
    if token["high"]:
        (high,) = _parse_ranks(token["high"])
        return np.asarray(
            (high == _HIGH_RANK) & (high > _LOW_RANK) & _MASK_BY_SUFFIX[token["high_suits"]]
        )
    if token["first_combo"]:
        return _select_combo_span(token["first_combo"], token["last_combo"])
    return _select_rank_span(token)


def _select_rank_span(token: re.Match[str]) -> _Mask:
    """Return the mask of an item such as `AKs`, `TT+` or `A2s-A5s`; empty if it is invalid."""
    mask = np.zeros(len(COMBOS), bool)
    suffix = token["suits"] or token["last_suits"] or ""
    if token["last_suits"] not in (None, "", suffix):
        return mask
    first, last = _parse_ranks(token["first"]), _parse_ranks(token["last"] or token["first"])
    for high, low in _expand_span(first, last, has_plus=bool(token["plus"])):
        if high != low or not suffix:  # a pair is neither suited nor offsuit
            mask |= (high == _HIGH_RANK) & (low == _LOW_RANK)
    return np.asarray(mask & _MASK_BY_SUFFIX[suffix])


def _select_combo_span(first_text: str, last_text: str) -> _Mask:
    """Return the mask of a span such as `AhKh-AhTh`; empty unless both ends have the same suits."""
    first, last = (
        sorted(((RANKS.index(card[0]), SUITS.index(card[1])) for card in cards), reverse=True)
        for cards in (parse_cards(first_text), parse_cards(last_text))
    )
    (first_ranks, suits), (last_ranks, last_suits) = (
        zip(*end, strict=True) for end in (first, last)
    )
    mask = np.zeros(len(COMBOS), bool)
    if suits == last_suits:
        for high, low in _expand_span(list(first_ranks), list(last_ranks), has_plus=False):
            mask[COMBO_INDICES[13 * suits[0] + high, 13 * suits[1] + low]] = True
    return mask


def _match_cards(item: str) -> _Mask:
    """Return a mask of the cards that match `item`, a rank and a suit with x as the wildcard."""
    rank, suit = item[:-1].replace("10", "t"), item[-1]
    return np.outer(
        [suit in (other, "x") for other in SUITS], [rank in (other, "x") for other in RANKS.lower()]
    ).ravel()


def _parse_ranks(letters: str) -> list[int]:
    """Return the rank indices of `letters` in descending order."""
    return sorted(map(RANKS.index, letters.replace("10", "t").upper()), reverse=True)


def _expand_span(first: list[int], last: list[int], has_plus: bool) -> Iterator[tuple[int, int]]:
    """Yield the (high, low) rank pairs from `first` to `last`, inclusive."""
    if has_plus:
        last = [12, 12] if first[0] == first[1] else [first[0], first[0] - 1]
    (high, low), (top_high, top_low) = sorted([first, last])
    if high - low == top_high - top_low:
        yield from ((high + step, low + step) for step in range(top_low - low + 1))
    elif high == top_high and top_low < high:
        yield from ((high, kicker) for kicker in range(low, top_low + 1))


def _select_percentile_range(skipped_pct: float, top_pct: float) -> _Mask:
    """Return the mask of the cells nearest to this percentile range of `STARTING_HAND_ORDER`."""
    if not skipped_pct < top_pct <= 100:
        return np.zeros(len(COMBOS), bool)
    order_indices = _get_order_indices()
    cumulative_pcts = np.r_[0, np.bincount(order_indices).cumsum()] * 100 / len(COMBOS)
    start, stop = (int(np.abs(cumulative_pcts - pct).argmin()) for pct in (skipped_pct, top_pct))
    return (start <= order_indices) & (order_indices < max(stop, start + 1))


@cache
def _get_order_indices() -> NDArray[np.intp]:
    """By hand, its cell's place in `STARTING_HAND_ORDER`."""
    order = STARTING_HAND_ORDER.split()
    return np.array([order.index(cell) for cell in CELLS])[CELL_INDICES]
