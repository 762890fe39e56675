import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokerbot.evaluation.tasks.spots import SpotAnswer
from pokerbot.llm.messages import Outcome, Reply, Request
from pokerbot.llm.parsing import build_object_schema, parse_reply
from pokerbot.strategy.prompt import MoveAnswer

CALL = '{"equity_pct": 50, "action": "call"}'
FOLD = '{"equity_pct": 50, "action": "fold"}'
REQUEST = Request(
    model="mock",
    system="",
    prompt="",
    schema=build_object_schema({"equity_pct": {}, "action": {"enum": ["call", "fold"]}}),
    temperature=0,
    effort=None,
    max_tokens=1024,
)


def parse_text(text, answer_type=SpotAnswer):
    return parse_reply(REQUEST, Reply(outcome=Outcome.ANSWERED, text=text), answer_type)


@pytest.mark.parametrize("text", [CALL, f"\n {CALL}\r\n", CALL.replace("call", "Call")])
def test_parse_reply_with_bare_object_is_not_recovered(text):
    reply, answer = parse_text(text)
    assert (reply.outcome, reply.recovered, answer) == ("answered", False, SpotAnswer(50, "call"))


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{CALL}\n```",
        f"```\r\n{CALL}\r\n```\r\n",
        f"```JSON {CALL}```",
        f"```json\n{CALL}",
        f"My answer:\n```json\n{CALL}\n```\nGood luck.",
        f"<think>Perhaps {FOLD}.</think>\n{CALL}",
        f"The template opened the block.\n</think>\n\n{CALL}",
        f"<think>```json\n{FOLD}\n```</think>```json\n{CALL}\n```",
        '{"equity_pct": "50", "action": "call"}',
        '```json\n{"equity_pct": "50.0", "action": "CALL"}\n```',
        f"{CALL}\n{CALL}",
    ],
)
def test_parse_reply_with_wrapped_answer_is_recovered(text):
    reply, answer = parse_text(text)
    assert (reply.outcome, reply.recovered, answer) == ("answered", True, SpotAnswer(50, "call"))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "I would call.",
        f"I would never answer {CALL}.",
        f"{CALL} is wrong, so I fold.",
        f"{CALL}\n{FOLD}",
        f"```json\n{CALL}\n```\n```json\n{FOLD}\n```",
        f"```json\n{CALL}\n```\nOr rather {FOLD}",
        '{"equity_pct": 50, "action": "call", "action": "fold"}',
        f"<think>{CALL}</think>",
        f"<think>```json\n{CALL}\n```",
        f"[{CALL}]",
        '{"equity_pct": 500, "action": "call"}',
        '{"equity_pct": NaN, "action": "call"}',
        '{"equity_pct": "nan", "action": "call"}',
        '{"equity_pct": "half", "action": "call"}',
        pytest.param("[" * 100_000, id="deep nesting"),
        pytest.param("1 " * 100_000, id="many values"),
    ],
)
def test_parse_reply_with_prose_or_conflict_is_malformed(text):
    reply, answer = parse_text(text)
    assert (reply.outcome, reply.recovered, answer) == ("malformed", False, None)
    assert reply.error


@given(st.lists(st.sampled_from(["```", "</think>", "{", "}", '"', "\n"]) | st.text()).map("".join))
def test_parse_reply_preserves_any_reason(reason):
    text = json.dumps({"action": "call", "amount": 0, "reason": reason})
    reply, answer = parse_text(text, MoveAnswer)
    assert (answer, reply.recovered) == (MoveAnswer("call", 0, reason), False)
