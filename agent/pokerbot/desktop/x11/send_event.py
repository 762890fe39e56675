"""Synthetic input through the SendEvent request.

The server delivers an event with an empty mask only to the client that created the window,
regardless of the pointer, the input focus and any compositor.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from Xlib import XK, X
from Xlib.protocol import event

from pokerbot.desktop.errors import DesktopError
from pokerbot.desktop.x11.capture import WindowGeometry

_MODIFIER_MASKS = frozendict(Ctrl=X.ControlMask, Alt=X.Mod1Mask)
_NUM_LOCK_MASK = X.Mod2Mask
_SECOND_GROUP_MASK = 1 << 13
"""The state bit that selects the second XKB group (keyboard layout)."""


class Key(NamedTuple):
    keycode: int
    modifier_mask: int


def find_key(connection: Any, name: str) -> Key | None:
    """Return the key for a keysym name such as `7`, `Return` or `Ctrl+n`, if the keymap has one.

    A synthetic event carries its own group and modifiers, so the Shift key, which activates Stop,
    is never pressed. Qt resolves shortcuts in the active group, so they try that group first.
    """
    *modifiers, symbol = name.split("+")
    modifier_mask = sum(_MODIFIER_MASKS[modifier] for modifier in modifiers)
    prefer_second_group = bool(
        modifiers and connection.screen().root.query_pointer().mask & _SECOND_GROUP_MASK
    )
    for keysym, level_mask in ((symbol, X.ShiftMask), (f"KP_{symbol}", _NUM_LOCK_MASK)):
        # The keymap's first four columns are two groups of two shift levels.
        entries = connection.keysym_to_keycodes(XK.string_to_keysym(keysym))
        keycode_by_column = {column: keycode for keycode, column in sorted(entries, reverse=True)}
        for column in (2, 3, 0, 1) if prefer_second_group else (0, 1, 2, 3):
            if column in keycode_by_column:
                group, level = divmod(column, 2)
                return Key(
                    keycode_by_column[column],
                    modifier_mask | level * level_mask | group * _SECOND_GROUP_MASK,
                )
    return None


def require_keys(connection: Any, names: Sequence[str]) -> list[Key]:
    """Return the key for each of `names`. Raise `DesktopError` if the keymap lacks one."""
    keys = []
    for name in names:
        if not (key := find_key(connection, name)):
            raise DesktopError(
                f"the keymap has no key for {name}: make a Latin layout the first or second one"
            )
        keys.append(key)
    return keys


def send_key(window: Any, root: Any, key: Key) -> None:
    for event_class in (event.KeyPress, event.KeyRelease):
        _send_input_event(window, root, event_class, key.keycode, key.modifier_mask)


def send_click(window: Any, root: Any, geometry: WindowGeometry, x: int, y: int) -> None:
    coordinates = x, y, geometry.left + x, geometry.top + y
    _send_input_event(window, root, event.ButtonPress, X.Button1, 0, coordinates)
    _send_input_event(window, root, event.ButtonRelease, X.Button1, X.Button1Mask, coordinates)


def send_focus_in(window: Any) -> None:
    """Make the client treat `window` as active, without changing the server's input focus."""
    window.send_event(event.FocusIn(window=window, detail=X.NotifyNonlinear, mode=X.NotifyNormal))


def _send_input_event(
    window: Any,
    root: Any,
    event_class: Any,
    detail: int,
    state: int,
    coordinates: tuple[int, int, int, int] = (0, 0, 0, 0),
) -> None:
    position = dict(zip(("event_x", "event_y", "root_x", "root_y"), coordinates, strict=True))
    windows = {"root": root, "window": window, "child": X.NONE, "same_screen": 1}
    window.send_event(
        event_class(time=X.CurrentTime, detail=detail, state=state, **windows, **position)
    )
