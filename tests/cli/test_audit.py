# ruff: noqa: F811
import json
import os
import pty
import subprocess
import sys

from click.testing import CliRunner

from pokerbot.cli.main import cli
from support.language_models import INJECTION_TEXT, harness, parse_csv, server  # noqa: F401


def test_untrusted_text_is_escaped_in_csv_and_terminal(harness, server):
    server.script = [
        {"text": INJECTION_TEXT},
        {"text": json.dumps({"groups": [[INJECTION_TEXT]], "claimed_score": -3})},
        {"status": 400, "raw": INJECTION_TEXT},
    ]
    harness.evaluate_mock("openai:<script>", "--task", "partition", hand_count=3)
    call_id = harness.export_calls()[0]["id"]
    harness.run_command("audit", "reject", call_id, "--note", INJECTION_TEXT)
    answers = parse_csv(harness.read_file("answers.csv"))
    assert answers[2]["reply"] == answers[5]["answer"] == f"'{INJECTION_TEXT}"
    assert float(answers[5]["claim"]) == -3
    record = parse_csv(harness.run_command("audit", "export").stdout)[0]
    assert record["text"] == record["note"] == f"'{INJECTION_TEXT}"
    for arguments in (["list"], ["show", call_id]):
        output = harness.run_command("audit", *arguments, color=True).stdout
        assert "[2J" in output and "\x1b" not in output


def test_audit_export_to_terminal_escapes_control_characters(harness, server):
    server.script = [{"text": INJECTION_TEXT}]
    harness.evaluate_mock("openai:mock")
    primary_descriptor, secondary_descriptor = pty.openpty()
    arguments = ["-m", "pokerbot", "audit", "export", "--out", harness.output_directory]
    with subprocess.Popen([sys.executable, *arguments], stdout=secondary_descriptor):
        os.close(secondary_descriptor)
        with os.fdopen(primary_descriptor, "rb") as terminal:
            output = b"".join(iter(lambda: read_terminal(terminal), b""))
    assert rb"\x1b[2J" in output and b"\x1b" not in output


def read_terminal(terminal):
    """Return the next bytes, or none once the other end is closed, which Linux reports as EIO."""
    try:
        return terminal.read1()
    except OSError:
        return b""


def test_audit_export_has_latest_review_and_applies_filters(harness, server):
    server.script = [{}, {"stop_reason": "length"}]
    harness.evaluate_mock("openai:mock", hand_count=2)
    first_id, second_id = (call["id"] for call in harness.export_calls())
    harness.run_command("audit", "reject", first_id, "--note", "a guess")
    harness.run_command("audit", "accept", first_id, "--note", "verified")
    (call,) = harness.export_calls("--decision", "accepted")
    assert (call["id"], call["note"]) == (first_id, "verified")
    (call,) = harness.export_calls("--outcome", "cut-off", "--seed", 2020)
    assert call["id"] == second_id
    assert harness.export_calls("--decision", "rejected") == []
    assert harness.export_calls("--player", "other") == []
    harness.evaluate_mock("openai:mock", hand_count=2)
    assert parse_csv(harness.read_file("answers.csv"))[2]["decision"] == "accepted"
    assert "has no call" in str(harness.run_command("audit", "accept", "unknown").exception)


def test_audit_out_before_subcommand_is_used(harness):
    harness.evaluate_mock("openai:mock")
    result = CliRunner().invoke(cli, ["audit", "--out", str(harness.output_directory), "list"])
    assert "openai:mock" in result.stdout


def test_audit_clear_requires_confirmation(harness):
    harness.evaluate_mock("openai:mock")
    assert harness.run_command("audit", "clear", input="n\n").exit_code == 1
    assert len(harness.export_calls()) == 1
    assert harness.run_command("audit", "clear", input="y\n").exit_code == 0
    assert "No matching calls" in harness.run_command("audit").stdout
    assert harness.read_file("report.html")


def test_log_of_later_version_is_rejected_and_unchanged(harness, server):
    harness.output_directory.mkdir()
    log_path, line = harness.output_directory / "audit.jsonl", '{"kind": "call", "version": 2}\n'
    log_path.write_text(line)
    assert "version 1" in str(harness.evaluate_mock("openai:mock").exception)
    assert "version 1" in str(harness.run_command("audit", "clear", "--yes").exception)
    assert log_path.read_text() == line and not server.requests
