"""A virtual X display that accepts connections from the current user only."""

import contextlib
import os
import secrets
import select
import signal
import socket
import struct
from pathlib import Path

from Xlib import X, xauth

from pokerbot.desktop.errors import DesktopError
from pokerbot.desktop.processes import ManagedProcess
from pokerbot.desktop.x11.display import open_connection, override_x_variable

_STARTUP_TIMEOUT_SECONDS = 30


def start_xvfb(
    stack: contextlib.ExitStack,
    temporary_directory: Path,
    screen_size: tuple[int, int],
    *,
    depth: int = 24,
    glx: bool = False,
) -> str:
    """Start Xvfb on a free display number until `stack` closes, and return the display name."""
    authority_file, cookie = temporary_directory / "authority", secrets.token_bytes(16)
    _write_authority_file(authority_file, b"", cookie)
    options = f"-screen 0 {screen_size[0]}x{screen_size[1]}x{depth} -nolisten tcp -noreset"
    options += "" if glx else " -extension GLX"  # which is slow to load
    server = ManagedProcess(
        ["Xvfb", "-displayfd", "1", *options.split(), "-auth", str(authority_file)],
        {"PATH": os.pathsep.join(os.get_exec_path())},
        temporary_directory,
        termination_signal=signal.SIGTERM,
        pipe_stdout=True,
    )
    stack.callback(server.terminate)
    stdout = server.process.stdout
    assert stdout
    is_readable = select.select([stdout], [], [], _STARTUP_TIMEOUT_SECONDS)[0]
    if not is_readable or not (display_number := stdout.readline().strip()).isdigit():
        raise DesktopError("Xvfb did not start: run `Xvfb -displayfd 1` to see its error")
    display_name = f":{display_number.decode()}"
    # The cookie is used once, to grant this user's processes access without it.
    _write_authority_file(authority_file, display_number, cookie)
    with (
        override_x_variable("XAUTHORITY", str(authority_file)),
        contextlib.closing(open_connection(display_name)) as connection,
    ):
        user = b"localuser\0#%d" % os.geteuid()
        connection.change_hosts(X.HostInsert, X.FamilyServerInterpreted, user)
        connection.sync()
    return display_name


def _write_authority_file(file: Path, display_number: bytes, cookie: bytes) -> None:
    fields = socket.gethostname().encode(), display_number, b"MIT-MAGIC-COOKIE-1", cookie
    entry = b"".join(struct.pack(">H", len(field)) + field for field in fields)
    file.write_bytes(struct.pack(">H", xauth.FamilyLocal) + entry)
