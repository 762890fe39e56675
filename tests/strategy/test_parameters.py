from functools import partial

import pytest

from pokerbot.strategy import StrategyError
from pokerbot.strategy.parameters import get_function_name, parse_strategy_name


def test_parse_strategy_name_keeps_model_name_and_string_contents():
    name = "openai:org/model:8b(base_url='http://host/a.py:(1)', limit=-2)"
    expected_keywords = {"base_url": "http://host/a.py:(1)", "limit": -2}
    assert parse_strategy_name(name) == ("openai:org/model:8b", expected_keywords)


@pytest.mark.parametrize(
    "arguments",
    [
        "(0.7)",
        "(a=b)",
        "(a=print())",
        "(a=1, a=2)",
        "(**{})",
        "(a=1",
        "(a=1)(b=2)",
        "(a={[]: 1})",
        f"(a={'[' * 900}{']' * 900})",
    ],
)
def test_parse_strategy_name_rejects_non_literal_keywords(arguments):
    with pytest.raises(StrategyError, match="keyword=literal"):
        parse_strategy_name(f"mine:play{arguments}")


def test_get_function_name_shows_partial_arguments_without_addresses():
    name = get_function_name(partial(max, 1, key=object(), default="x" * 500))
    assert name == f"max(1, key=<object object>, default='{'x' * 59}…)"
