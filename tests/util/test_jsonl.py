import pytest

from pokerbot.util import jsonl
from pokerbot.util.jsonl import JsonLinesStore, StoreError


@pytest.fixture
def store(tmp_path):
    return JsonLinesStore(tmp_path / "store.jsonl", dict)


def test_read_line_over_limit_raises_before_reading_it(store):
    with store.path.open("wb") as file:
        file.write(b"{}\n")
        file.truncate(10**10)  # a sparse 10 GB line
    with pytest.raises(StoreError, match="line 2, exceeds 64,000,000 characters"):
        list(store)


def test_append_entry_over_limit_leaves_store_readable(store, monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_LINE_LENGTH", 100)
    store.append({"a": 1})
    with pytest.raises(StoreError, match="exceeds"):
        store.append({"a": "x" * 100})
    assert list(store) == [{"a": 1}]


@pytest.mark.parametrize("prefix", ["", "{}\n"])
def test_read_deep_nesting_raises_store_error(store, prefix):
    store.path.write_text(prefix + '{"a":' + "[" * 10**6 + "]" * 10**6 + "}\n")
    with pytest.raises(StoreError, match="nested too deeply"):
        list(store)


@pytest.mark.parametrize(("last_line", "expected"), [('{"b":', []), ('{"b":2}', [{"b": 2}])])
def test_append_repairs_unterminated_last_line(store, last_line, expected):
    store.path.write_text('{"a":1}\n' + last_line)
    store.append({"c": 3})
    assert list(store) == [{"a": 1}, *expected, {"c": 3}]
