"""HTTP calls through a provider's SDK, with bounded retries and redaction of the API key."""

import importlib
import json
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Any
lazy from email.utils import parsedate_to_datetime

import msgspec
from msgspec.structs import replace

from pokerbot.errors import PokerbotError
from pokerbot.llm.messages import Outcome, Reply, Request
from pokerbot.llm.providers import PROVIDERS, ServerCapabilities
from pokerbot.util.escaping import escape_terminal
lazy from pokerbot.llm.model import Model

_PLACEHOLDER_KEY = "none"
_MIN_REDACTED_KEY_LENGTH = 8
"""A shorter key is a placeholder, and redacting it would corrupt replies."""
_CONNECT_TIMEOUT_SECONDS = 10
_MAX_RETRY_DELAY_SECONDS = 60
_MAX_ERROR_BODY_LENGTH = 300
_ALLOWED_HEADER = re.compile(
    r"host|accept.*|content-.*|user-agent|anthropic-version|x-stainless-.*"
)


def is_model_name(name: str) -> bool:
    return name.partition(":")[0].lower() in PROVIDERS


def import_sdk(model: Model) -> ModuleType:
    try:
        return importlib.import_module(model.provider_name)
    except ImportError as error:
        raise PokerbotError(
            f"{model.name} requires the {model.provider_name} package: in pokerbot's directory,"
            ' run scripts/setup.sh models, or pip install ".[models]"'
        ) from error


class ModelClient:
    """A connection to one model's server.

    Attributes:
        request_body: The JSON body of the current or last call's latest attempt.
    """

    def __init__(self, model: Model) -> None:
        self._model, self._provider = model, PROVIDERS[model.provider_name]
        self._api_key, self._sdk = model.read_api_key(), import_sdk(model)
        self._url = model.server or self._provider.url
        self._capabilities = ServerCapabilities(is_third_party=bool(model.server))
        self._attempt_start_times: list[float] = []
        self.request_body: Any = None

    @contextmanager
    def open_connection(self) -> Iterator[None]:
        hooks = {"request": [self._prepare_attempt], "response": [self._limit_retry_delay]}
        with getattr(self._sdk, self._provider.client_class_name)(
            api_key=self._api_key or _PLACEHOLDER_KEY,
            base_url=self._url,
            timeout=self._sdk.Timeout(self._model.timeout, connect=_CONNECT_TIMEOUT_SECONDS),
            http_client=self._sdk.DefaultHttpxClient(follow_redirects=False, event_hooks=hooks),
        ) as self._sdk_client:
            yield

    def send_request(self, request: Request) -> Reply:
        """Return the reply to `request`. A transport or HTTP error gives a failed reply."""
        self._attempt_start_times, self.request_body = [], None
        reply = self._fetch_reply(request)
        end_time = time.perf_counter()
        start_times = self._attempt_start_times or [end_time]
        return replace(
            reply,
            attempts=len(self._attempt_start_times),
            latency_s=round(end_time - start_times[-1], 4),
            total_latency_s=round(end_time - start_times[0], 4),
        )

    def _fetch_reply(self, request: Request) -> Reply:
        body = None
        try:
            response = self._negotiate_request(request, self._capabilities)
            body = self._redact_key(response.http_response.text)
            return replace(self._provider.parse_response(body), raw=body)
        except self._sdk.AuthenticationError:  # the body may quote part of the key
            variable = self._model.key_variable
            hint = f"check {variable}" if variable else 'add key_variable="NAME" to the player'
            message = f"HTTP 401: the API key was not accepted; {hint}"
        except self._sdk.APIStatusError as error:
            body = self._redact_key(error.response.text)
            message = f"HTTP {error.status_code}: {' '.join(body.split())[:_MAX_ERROR_BODY_LENGTH]}"
            if delay_seconds := self._get_excessive_retry_delay(error.response):
                message += f" (not retried: Retry-After is {delay_seconds:.0f} s)"
        except self._sdk.APIError as error:
            reason = self._redact_key(f"{error} {error.__cause__ or ''}").strip()
            message = f"no reply from {self._url}: {reason}"
        except (msgspec.DecodeError, RecursionError) as error:
            message = f"the response is not in {self._provider.client_class_name}'s format: {error}"
        return Reply(outcome=Outcome.FAILED, error=escape_terminal(message), raw=body)

    def _negotiate_request(self, request: Request, capabilities: ServerCapabilities) -> Any:
        """Send `request`, and resend it without each optional parameter that the server rejects.

        The reduced capabilities apply to later requests only if they led to a response.
        """
        try:
            response = self._provider.send_request(self._sdk_client, request, capabilities)
        except (self._sdk.BadRequestError, self._sdk.UnprocessableEntityError) as error:
            reduced_capabilities = capabilities.remove_rejected(error.response.text)
            if reduced_capabilities == capabilities or not self._provider.has_optional_parameters:
                raise
            return self._negotiate_request(request, reduced_capabilities)
        self._capabilities = capabilities
        return response

    def _prepare_attempt(self, http_request: Any) -> None:
        if self._model.server:  # the SDKs add the provider's credentials from the environment
            for header in list(http_request.headers):
                if not _ALLOWED_HEADER.fullmatch(header):
                    del http_request.headers[header]
            http_request.headers["authorization"] = f"Bearer {self._api_key or _PLACEHOLDER_KEY}"
        self.request_body = json.loads(http_request.content)
        self._attempt_start_times.append(time.perf_counter())

    def _limit_retry_delay(self, http_response: Any) -> None:
        if self._get_excessive_retry_delay(http_response):
            http_response.headers["x-should-retry"] = "false"  # both SDKs obey this header

    def _get_excessive_retry_delay(self, http_response: Any) -> float | None:
        """Return the retry delay that the server requests, in seconds, if it exceeds the limit."""
        delay_seconds = _parse_retry_delay(http_response.headers)
        max_delay_seconds = min(self._model.timeout, _MAX_RETRY_DELAY_SECONDS)
        return delay_seconds if delay_seconds > max_delay_seconds else None

    def _redact_key(self, text: str) -> str:
        is_secret = len(self._api_key) >= _MIN_REDACTED_KEY_LENGTH
        return text.replace(self._api_key, "[key]") if is_secret else text


def _parse_retry_delay(headers: Any) -> float:
    """Return the delay in seconds, from the three forms that the SDKs read, in their order."""
    retry_after = headers.get("retry-after", "")
    with suppress(ValueError):
        return float(headers.get("retry-after-ms", "")) / 1000
    with suppress(ValueError):
        return float(retry_after)
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(retry_after).timestamp() - time.time()
    return 0
