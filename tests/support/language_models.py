"""A mock of both providers on loopback, and fixtures that run commands against it."""

import csv
import io
import json
import os
import threading
from contextlib import contextmanager, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from pokerbot.cli.main import cli
from pokerbot.llm.providers import PROVIDERS

CALL_ANSWER = '{"equity_pct": 50, "action": "call"}'
INJECTION_TEXT = '=cmd|"/c calc"!A1 </pre><script>alert(1)</script> \x1b[2J'
BLOCK_TIMEOUT_SECONDS = 300


class MockServer(ThreadingHTTPServer):
    """Responds with the items of `script`, then with `select_response(request_body)`.

    Each is a dictionary of keyword arguments for `MockHandler.send_reply`.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), MockHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.requests, self.default_text = [], [], CALL_ANSWER
        self.select_response = lambda request_body: {}
        self.blocked_event, self.release_event = threading.Event(), threading.Event()


class MockHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["content-length"])))
        server.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
        with suppress(ConnectionError):  # the client may have cancelled the call
            self.send_reply(
                **(server.script.pop(0) if server.script else server.select_response(body))
            )

    def send_reply(
        self,
        text=None,
        stop_reason=None,
        refusal=None,
        message=None,
        output_tokens=7,
        status=200,
        raw=None,
        headers=None,
        should_block=False,
    ):
        text = self.server.default_text if text is None else text
        if should_block:
            self.server.blocked_event.set()
            self.server.release_event.wait(BLOCK_TIMEOUT_SECONDS)
        if status != 200:
            body = {"error": {"type": "error", "message": text}}
        elif self.path.endswith("/messages"):
            body = {
                "model": "mock",
                "content": [{"type": "thinking", "thinking": "…"}, {"type": "text", "text": text}],
                "stop_reason": stop_reason or "end_turn",
                "stop_details": refusal and {"type": "refusal", "category": refusal},
                "usage": {"input_tokens": 11, "output_tokens": output_tokens},
            }
        else:
            message = message or {"content": None if refusal else text, "refusal": refusal}
            body = {
                "model": "mock",
                "choices": [{"message": message, "finish_reason": stop_reason or "stop"}],
                "usage": {"prompt_tokens": 11, "completion_tokens": output_tokens},
            }
        payload = (raw or json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(payload)))
        self.send_header("location", f"{self.server.url}/redirected")
        for name, value in (headers or {"retry-after-ms": "5"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass


@contextmanager
def start_mock_server():
    with MockServer() as mock_server:
        threading.Thread(target=mock_server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield mock_server
        finally:
            mock_server.release_event.set()
            mock_server.shutdown()


class CliHarness:
    """Runs commands in this process, with one `--out` directory."""

    def __init__(self, server_url, output_directory):
        self.server_url, self.output_directory = server_url, output_directory

    def run_command(self, *arguments, **runner_options):
        arguments = [*map(str, arguments), "--out", str(self.output_directory)]
        return CliRunner().invoke(cli, arguments, **runner_options)

    def evaluate_mock(self, player, *arguments, hand_count=1):
        mock_options = ["--base-url", self.server_url, "--mocked", "--hands", hand_count]
        return self.run_command("eval", "--player", player, *mock_options, *arguments)

    def export_calls(self, *filters):
        return json.loads(self.run_command("audit", "export", "--format", "json", *filters).stdout)

    def find_file(self, name):
        (path,) = self.output_directory.glob(f"*/{name}")
        return path

    def read_file(self, name):
        return self.find_file(name).read_text("utf-8")


def parse_rows(result):
    """Return the scoreboard rows that `eval --json` printed."""
    return [json.loads(line) for line in result.stdout.splitlines()]


def parse_csv(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def server(monkeypatch):
    """Start a mock that also replaces each provider's URL, so that no test can reach a real one."""
    for name in list(os.environ):
        if name.upper().startswith(("ANTHROPIC_", "OPENAI_", "POKERBOT_SERVER")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with start_mock_server() as mock_server:
        provider_url = f"{mock_server.url}/provider"
        for name, provider in PROVIDERS.items():
            monkeypatch.setitem(PROVIDERS, name, replace(provider, url=provider_url))
        yield mock_server


@pytest.fixture
def harness(server, tmp_path):
    return CliHarness(server.url, tmp_path / "out")
