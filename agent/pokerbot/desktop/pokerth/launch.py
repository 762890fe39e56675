"""The context manager that attaches to the user's game or launches a private one."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from pokerbot.desktop.log import buffer_startup_records
from pokerbot.desktop.pokerth.client import Client
from pokerbot.desktop.pokerth.isolated_client import IsolatedClient
from pokerbot.desktop.x11.display import Display, get_user_display_name


@contextlib.contextmanager
def open_client(
    preferences: Mapping[str, Any], *, attach: bool = False, watch: bool = False
) -> Iterator[Client]:
    """Yield a client whose table window is open."""
    with contextlib.ExitStack() as stack:
        with buffer_startup_records():
            if attach:
                display = stack.enter_context(contextlib.closing(Display(get_user_display_name())))
                client = Client(display, preferences["input"], preferences["timeout"])
                client.attach()
            else:
                client = IsolatedClient(stack, preferences, watch)
                client.start_game()
        yield client
