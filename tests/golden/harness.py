"""Helpers of the golden tests. They use only the command line, so no rename affects them."""

import csv
import json
import math
import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

RELEASED_DIRECTORY = Path(__file__).parent.parent / "data" / "released-0.2.1"
RELEASED_SERVER_URL = "http://127.0.0.1:1"
MODEL_COMMANDS = {
    "spots": ["eval", "--player", "anthropic:mock", "--player", "openai:mock", "--hands", 2],
    "partition": ["eval", "--task", "partition", "--player", "openai:mock", "--hands", 2],
    "play": ["replay", RELEASED_DIRECTORY / "simulated", "--strategy", "openai:mock"],
}
ARENA_COMMAND = [
    *("arena", "--simulate", "--strategy", "threshold", "--strategy", "pot-odds", "--json"),
    *("--games", 2, "--jobs", 1, "--config", RELEASED_DIRECTORY / "arena.toml"),
]


def run_pokerbot(*arguments, directory, exit_status=0):
    """Run the command in `directory`, check its exit status and return its standard output."""
    environment = {"XDG_DATA_HOME": str(directory / "data"), "no_proxy": "127.0.0.1"}
    process = subprocess.run(
        [sys.executable, "-m", "pokerbot", *map(str, arguments)],
        cwd=directory,
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert process.returncode == exit_status, process.stderr
    return process.stdout


def run_model_command(task, server, directory):
    """Run the task's command against the mock, with `directory` as `--out`."""
    options = ["--base-url", server.url, "--mocked", "--out", directory]
    json_option = ["--json"] if task != "play" else []
    return run_pokerbot(*MODEL_COMMANDS[task], *options, *json_option, directory=directory)


def parse_json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def read_json(path):
    return json.loads(path.read_text("utf-8"))


def read_json_lines(path):
    return parse_json_lines(path.read_text("utf-8"))


def parse_csv(text):
    """Return the rows, with decimals as floats so that they are compared with a tolerance."""
    return [
        {
            key: float(cell) if re.fullmatch(r"-?\d+\.\d+", cell) else cell
            for key, cell in row.items()
        }
        for row in csv.DictReader(text.splitlines(keepends=True))
    ]


def read_csv(path):
    return parse_csv(path.read_text("utf-8"))


def collect_key_paths(value, prefix=""):
    """Return the path of every key in a JSON value. List items share their list's path."""
    if isinstance(value, list):
        return {path for item in value for path in collect_key_paths(item, prefix)}
    paths = set()
    if isinstance(value, dict):
        for key, item in value.items():
            path = f"{prefix}/{'SEAT' if key.isdigit() else key}"
            paths |= {path, *collect_key_paths(item, path)}
    return paths


def assert_has_keys(actual, expected):
    expected_paths = collect_key_paths(expected)
    assert expected_paths
    assert not expected_paths - collect_key_paths(actual)


def assert_has_values(actual, expected, ignored_keys=(), path=""):
    """Assert that `actual` equals `expected`, except for added keys and `ignored_keys`."""
    if isinstance(expected, dict):
        for key, item in expected.items():
            assert key in actual, f"{path}/{key} is missing"
            if key not in ignored_keys:
                assert_has_values(actual[key], item, ignored_keys, f"{path}/{key}")
    elif isinstance(expected, list):
        assert len(actual) == len(expected), path
        for index, item in enumerate(expected):
            assert_has_values(actual[index], item, ignored_keys, f"{path}/{index}")
    elif isinstance(expected, float):
        assert math.isclose(actual, expected, abs_tol=1e-9), f"{path}: {actual} != {expected}"
    else:
        assert actual == expected, f"{path}: {actual!r} != {expected!r}"


def _build_answer(properties):
    if "groups" in properties:
        cards = properties["groups"]["items"]["items"]["enum"]
        return {"groups": [[card] for card in cards], "claimed_score": -70}
    if "equity_pct" in properties:
        return {"equity_pct": 50, "action": "call"}
    return {"action": properties["action"]["enum"][1], "amount": 0, "reason": "Cheap."}


class _MockHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(request)
        if self.path.endswith("/messages"):
            answer = _build_answer(request["output_config"]["format"]["schema"]["properties"])
            response = {
                "content": [{"type": "text", "text": json.dumps(answer)}],
                "stop_reason": "end_turn",
                "usage": {"input_tokens": 11, "output_tokens": 7},
            }
        else:
            schema = request["response_format"]["json_schema"]["schema"]
            message = {"content": json.dumps(_build_answer(schema["properties"]))}
            response = {
                "choices": [{"message": message, "finish_reason": "stop"}],
                "usage": {"prompt_tokens": 11, "completion_tokens": 7},
            }
        body = json.dumps({"model": "mock"} | response).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def start_mock_server():
    """Serve a legal answer to every request, on loopback, and record the request bodies."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _MockHandler) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
