"""Escaping of untrusted text, with one function for each kind of output. Jinja escapes HTML."""

import json
import re

_FORMULA_PREFIX = re.compile(r"[\t\r\n]|\s*[-+=@\uff0d\uff0b\uff1d\uff20]")
_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]|~#]|(?<![^\W_])_|_(?![^\W_])")
_HTML_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def escape_terminal(text: str) -> str:
    r"""Return `text` as one line, with each non-printable character as a Python escape.

    >>> print(escape_terminal("a\x1b[2J\nb"))
    a\x1b[2J\nb
    """
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def escape_terminal_lines(text: str) -> str:
    """Apply `escape_terminal` to each line of `text`, preserving the line feeds."""
    return "\n".join(map(escape_terminal, text.split("\n")))


def escape_markdown(text: str) -> str:
    r"""Return `text` as one line that Markdown renders literally, in a table cell too.

    >>> print(escape_markdown("<b>*a*</b> | my_bot"))
    &lt;b&gt;\*a\*&lt;/b&gt; \| my_bot
    """
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", escape_terminal(text)).translate(_HTML_ENTITIES)


def escape_csv_cell(value: object) -> object:
    """Encode a container as JSON, and prefix a spreadsheet formula with an apostrophe."""
    if isinstance(value, dict | list | tuple):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and _FORMULA_PREFIX.match(value) else value
