"""Self-contained HTML pages: the shared Jinja environment, with autoescaping, and script loading.

Each page's template is in this directory and extends `base.html`.
"""

import base64
import hashlib
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import jinja2
from markupsafe import Markup


class Script(NamedTuple):
    source: Markup
    digest: str
    """The hash source that allows this script in the page's Content Security Policy."""


@cache
def _get_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def render_page(template: str, /, **context: object) -> str:
    return "".join(stream_template(template, **context))


def stream_template(template: str, /, **context: object) -> Iterator[str]:
    """Render `template` incrementally."""
    return _get_environment().get_template(template).generate(context)


def get_macro(template: str, name: str) -> Callable[..., Markup]:
    module = _get_environment().get_template(template).module
    macro: Callable[..., Markup] = getattr(module, name)
    return macro


def compile_templates(*templates: str) -> None:
    """Compile and cache `templates`."""
    for template in templates:
        _get_environment().get_template(template)


@cache
def load_script(*filenames: str) -> Script:
    """Return the concatenation of these JavaScript files of this directory."""
    source = "\n".join(files(__name__).joinpath(name).read_text("utf-8") for name in filenames)
    digest = base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
    return Script(Markup(source), f"sha256-{digest}")
