"""A model's validated configuration: its server, API key and generation settings."""

import os
import re
from collections.abc import Mapping
from typing import Annotated

import msgspec
from msgspec.structs import asdict, replace

from pokerbot.errors import PokerbotError
from pokerbot.llm import profiles
from pokerbot.llm.messages import GenerationSettings, Prompt, Request
from pokerbot.llm.providers import PROVIDERS

SERVER_KEY_VARIABLE = "POKERBOT_SERVER_KEY"
_SERVER_URL = re.compile(r"(?i)https?://([\w.-]+|\[[0-9a-f:.]+\])(:\d{1,5})?(/[\w./~%-]*)?")


class ModelOptions(msgspec.Struct, frozen=True, kw_only=True):
    """The options of all models in a run. A player's parameters override them."""

    base_url: str | None = None
    effort: str | None = None
    max_tokens: Annotated[int, msgspec.Meta(ge=1, le=10**6)] | None = None
    no_temperature: bool = False
    timeout: Annotated[float, msgspec.Meta(gt=0, le=86_400)] = 600
    mocked: bool = False
    key_variable: Annotated[str, msgspec.Meta(pattern=r"\A[A-Z_][A-Z0-9_]*\Z")] | None = None


class Model:
    """The player `name`, which is `qualified_id` (`provider:model`) with its `parameters`.

    Attributes:
        server: The base URL, or None for the provider's own.
        key_variable: The environment variable of the API key, or None if no key is sent.
        legacy_settings: What release 0.2.1 sent for the same options.
    """

    def __init__(
        self, name: str, qualified_id: str, options: ModelOptions, parameters: Mapping[str, object]
    ) -> None:
        provider_name, _, self.model_id = qualified_id.partition(":")
        self.name, self.provider_name = name, provider_name.lower()
        if not self.model_id:
            raise PokerbotError(f"{qualified_id!r} names no model: use {self.provider_name}:MODEL")
        default_server = os.environ.get(f"{provider_name.upper()}_BASE_URL") or None
        shared_server = options.base_url or default_server
        options = _apply_parameters(qualified_id, options, parameters)
        self.server = options.base_url or default_server
        self.is_mocked, self.timeout = options.mocked, options.timeout
        if self.server and not _SERVER_URL.fullmatch(self.server):
            raise PokerbotError(
                "the base URL must look like http://localhost:8080/v1, with no password or query;"
                f" set a server's API key in {SERVER_KEY_VARIABLE}"
            )
        if self.is_mocked and not self.server:
            raise PokerbotError("--mocked requires the mock server's address in --base-url")
        self.key_variable = self._select_key_variable(options.key_variable, shared_server)
        self._is_key_required = bool(options.key_variable or not self.server)
        self.accepted_efforts = profiles.get_accepted_efforts(self.provider_name, self.model_id)
        if options.effort not in (None, *self.accepted_efforts):
            raise PokerbotError(
                f"{qualified_id} accepts an effort of {', '.join(self.accepted_efforts)},"
                f" not {options.effort!r}"
            )
        arguments = self.provider_name, self.model_id, options.effort, options.max_tokens
        self.settings, self.legacy_settings = (
            replace(settings, temperature=None) if options.no_temperature else settings
            for settings in (
                profiles.resolve_settings(*arguments),
                profiles.resolve_legacy_settings(*arguments),
            )
        )

    @property
    def endpoint_key(self) -> tuple[str, str, str | None, bool]:
        """A key that is equal for players that can share logged replies."""
        return self.provider_name, self.model_id, self.server, self.is_mocked

    def build_request(self, prompt: Prompt, settings: GenerationSettings | None = None) -> Request:
        return Request(
            model=self.model_id,
            system=prompt.system,
            prompt=prompt.user,
            schema=prompt.schema,
            **asdict(settings or self.settings),
        )

    def read_api_key(self) -> str:
        """Return the API key from the environment; empty for a server that needs none."""
        api_key = os.environ.get(self.key_variable or "", "").strip()
        if not api_key and self._is_key_required:
            raise PokerbotError(f"{self.name} requires an API key: set {self.key_variable}")
        if not re.fullmatch(r"[!-~]*", api_key):
            raise PokerbotError(f"{self.key_variable} contains whitespace or a non-ASCII character")
        return api_key

    def _select_key_variable(self, variable: str | None, shared_server: str | None) -> str | None:
        """Select a variable such that no key reaches a server other than its own."""
        if not self.server:
            return variable or f"{self.provider_name.upper()}_API_KEY"
        if variable in {f"{name.upper()}_API_KEY" for name in PROVIDERS}:
            raise PokerbotError(
                f"{variable} is sent only to its provider: choose another key_variable"
                f" for {self.server}"
            )
        return variable or (SERVER_KEY_VARIABLE if self.server == shared_server else None)


def _apply_parameters(
    qualified_id: str, options: ModelOptions, parameters: Mapping[str, object]
) -> ModelOptions:
    values = asdict(options)
    if unknown_names := parameters.keys() - values.keys():
        raise PokerbotError(
            f"{qualified_id} has no parameter {min(unknown_names)!r}: choose {', '.join(values)}"
        )
    try:
        return msgspec.convert({**values, **parameters}, ModelOptions)
    except msgspec.ValidationError as error:
        raise PokerbotError(f"{qualified_id} has an invalid parameter: {error}") from error
