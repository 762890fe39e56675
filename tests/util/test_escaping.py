from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from pokerbot.util.escaping import escape_markdown, escape_terminal, escape_terminal_lines


@given(st.text())
def test_escape_terminal_output_is_printable(text):
    assert escape_terminal(text).isprintable()
    assert escape_terminal_lines(text).replace("\n", "").isprintable()


@given(st.text("ab_*`[]()<>&;#|~\\!/ ", max_size=20))
def test_escape_markdown_renders_as_original_text(text):
    (inline,) = MarkdownIt("commonmark").parseInline(escape_markdown(f"x{text}x"))
    assert [(token.type, token.content) for token in inline.children] == [("text", f"x{text}x")]
