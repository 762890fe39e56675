"""`coach` at a real table, and `replay` of a 1080p recording of the same play."""

import contextlib
import os
import queue
import signal
import subprocess
import threading
import time
from pathlib import Path
from statistics import median

import av
import cv2
import numpy as np
import timing
from msgspec.structs import asdict
from timing import Row

from pokerbot.desktop.pokerth.launch import open_client
from pokerbot.poker import Impossible
from pokerbot.settings import load_settings
from pokerbot.vision import Reader, Unreadable

PLAY_SECONDS, IDLE_SECONDS, THINK_SECONDS = 40, 8, 0.4
FRAME_RATE, REPEAT_COUNT = 15, 3
GAME_SETTINGS = {"players": 6, "speed": 10, "animations": True, "pause_between_hands": False}


def get_cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@contextlib.contextmanager
def start_coach(client, output_directory):
    """Yield the process, and a queue of the times at which it printed advice."""
    environment = os.environ | {"DISPLAY": client.display.name}
    arguments, advice_times = [timing.POKERBOT, "coach", "--out", output_directory], queue.Queue()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(arguments, env=environment, text=True, **pipes) as process:

        def read_output():
            for line in process.stdout:
                if line.startswith("  Advice"):
                    advice_times.put(time.monotonic())

        thread = threading.Thread(target=read_output)
        thread.start()
        try:
            yield process, advice_times
        finally:
            process.send_signal(signal.SIGTERM)
            thread.join()


def play_passively(client, advice_times):
    """Check or call at each decision. Return the advice latencies, and the captured frames."""
    reader, latencies, frames, last_state = Reader(), [], [], None
    start_time = time.monotonic()
    while time.monotonic() < start_time + PLAY_SECONDS:
        client.window.wait_for_damage(1 / FRAME_RATE)
        capture_time, frame = time.monotonic(), client.window.capture_frame()
        missing_count = int((capture_time - start_time) * FRAME_RATE) - len(frames)
        frames += frames[-1:] * (missing_count - 1)
        if missing_count > 0:
            frames.append(frame[..., :3].copy())
        with contextlib.suppress(Unreadable, Impossible):
            view = reader.read(frame, search=not last_state)
            if view.my_turn and (view.numbers, view.progress) != last_state:
                if last_state:  # the first decision was drawn before the coach started
                    latencies.append(advice_times.get(timeout=20) - capture_time)
                last_state = view.numbers, view.progress
                frames.append(frame[..., :3].copy())
                time.sleep(THINK_SECONDS)
                client.window.send_keys(["F2"])
    return latencies, frames


def write_video(file, frames, scale=1):
    """Encode `frames`, repeated, on a 1080p desktop. Return the duration in seconds."""
    desktop = np.full((1080, 1920, 3), 60, np.uint8)
    with av.open(file, "w") as container:
        options = {"crf": "23", "preset": "veryfast"}
        stream = container.add_stream("libx264", FRAME_RATE, options, width=1920, height=1080)
        for frame in frames * REPEAT_COUNT:
            frame = cv2.resize(frame, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            desktop[200 : 200 + len(frame), 400 : 400 + frame.shape[1]] = frame
            container.mux(stream.encode(av.VideoFrame.from_ndarray(desktop, "bgr24")))
        container.mux(stream.encode())
    return len(frames) * REPEAT_COUNT / FRAME_RATE


def run_benchmark(directory):
    with (
        open_client(asdict(load_settings(start_cash=1_000_000, **GAME_SETTINGS))) as client,
        start_coach(client, directory / "coached") as (process, advice_times),
    ):
        advice_times.get(timeout=300)  # includes any compilation
        time.sleep(1)
        initial_cpu_seconds = get_cpu_seconds(process)
        time.sleep(IDLE_SECONDS)
        idle_load = (get_cpu_seconds(process) - initial_cpu_seconds) / IDLE_SECONDS
        latencies, frames = play_passively(client, advice_times)
    yield Row(
        f"`coach`, decision drawn to advice, {len(latencies)} decisions",
        f"{1e3 * median(latencies):.0f} ms, at most {1e3 * max(latencies):.0f}",
        target="≤ 500 ms",
    )
    yield Row("`coach`, waiting for a move", f"{idle_load:.1%} of a core", target="< 1%")
    for description, scale, status, target in (
        ("`replay`", 1, 0, "≥ 16"),
        ("`replay` refusing a table at scale 0.52", 0.52, 1, "≥ 10"),
    ):
        duration = write_video(video := directory / f"scale-{scale}.mp4", frames, scale)
        result = timing.measure_command(
            timing.POKERBOT, "replay", video, "--out", directory / "replayed", status=status
        )
        yield Row(
            f"{description}, 1080p H.264 at {FRAME_RATE} frames a second, command to exit",
            f"{result.seconds:.1f} s, {result.megabytes:.0f} MB",
            f"video: {duration:.0f} s",
            f"{duration / result.seconds:.1f}× real time",
            target,
        )
