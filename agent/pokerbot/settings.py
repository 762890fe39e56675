"""Validated settings: the packaged defaults, overridden by the user's file, then by options."""

from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import platformdirs
from msgspec import Meta

from pokerbot import CONFIG_DIRECTORY
from pokerbot.errors import PokerbotError

_Percent = Annotated[float, Meta(ge=0, le=100)]
_MAX_FILE_BYTES = 1_000_000
_FILE_KEYS = ("deck", "table", "card_back")


class SettingsError(PokerbotError):
    """An invalid settings file or value."""


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The fields are documented in `config/settings.toml`."""

    strategy: str
    deals: Annotated[int, Meta(ge=2000, le=10**10)]
    raise_at: _Percent
    call_at: _Percent
    raise_size: Annotated[float, Meta(ge=0, le=10**6)]
    max_calls: Annotated[int, Meta(ge=1, le=10**9)]
    base_url: str
    effort: str
    max_tokens: Annotated[int, Meta(ge=0, le=10**6)]
    no_temperature: bool
    mocked: bool
    input: Literal["auto", "xtest", "pyautogui", "direct"]
    timeout: Annotated[float, Meta(ge=1, le=86400)]
    players: Annotated[int, Meta(ge=2, le=10)]
    start_cash: Annotated[int, Meta(ge=1000, le=1_000_000)]
    small_blind: Annotated[int, Meta(ge=5, le=20_000)]
    double_blinds_every: Annotated[int, Meta(ge=1, le=10**6)]
    speed: Annotated[int, Meta(ge=1, le=11)]
    animations: bool
    call_blocker: bool
    reversed_keys: bool
    pause_between_hands: bool
    pot_buttons: bool
    deck: str
    table: str
    card_back: str
    language: str
    locale: str
    width: Annotated[int, Meta(ge=1024, le=1980)]
    height: Annotated[int, Meta(ge=600, le=1200)]
    scale: Annotated[float, Meta(ge=1, le=2.5)]

    def __post_init__(self) -> None:
        if self.call_at > self.raise_at:
            raise ValueError(f"call_at ({self.call_at:g}) is above raise_at ({self.raise_at:g})")
        if 2 * self.small_blind >= self.start_cash:
            raise ValueError("small_blind must be less than half of start_cash")
        for key in _FILE_KEYS:
            if (file := getattr(self, key)) and not Path(file).is_file():
                raise ValueError(f"{key} names {file}, which is not a file")


def load_settings(file: Path | None = None, **options: object) -> Settings:
    """Merge the defaults, `file` and `options`, ignoring options that are None."""
    values = _read_toml(CONFIG_DIRECTORY / "settings.toml")
    if file:
        user_values = _read_toml(file)
        if unknown_keys := user_values.keys() - values.keys():
            raise SettingsError(
                f"{file}: unknown setting {min(unknown_keys)!r}; known: {', '.join(values)}"
            )
        for key in _FILE_KEYS:
            if user_values.get(key):
                user_values[key] = str(
                    (file.parent / Path(str(user_values[key])).expanduser()).absolute()
                )
        values |= user_values
    values |= {key: value for key, value in options.items() if value is not None}
    values["input"] = str(values["input"]).lower()
    try:
        return msgspec.convert(values, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise SettingsError(f"{file or 'settings'}: {error}".replace("`$.", "`")) from error


def get_calibration_directory() -> Path:
    """Return the directory in which `calibrate` stores decks, fonts and table styles."""
    return platformdirs.user_data_path("pokerbot")


def _read_toml(file: Path) -> dict[str, Any]:
    if file.stat().st_size > _MAX_FILE_BYTES:
        raise SettingsError(
            f"{file} is too large for a settings file: the limit is {_MAX_FILE_BYTES:,} bytes"
        )
    try:
        document = msgspec.toml.decode(file.read_text("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise SettingsError(f"{file} is not UTF-8 text: save it as UTF-8") from error
    except RecursionError as error:
        raise SettingsError(f"{file} is not a settings file: it is nested too deeply") from error
    except msgspec.DecodeError as error:
        raise SettingsError(f"{file} is not valid TOML: {error}") from error
    values = {key.lower().replace("-", "_"): value for key, value in document.items()}
    if len(values) < len(document):
        raise SettingsError(f"{file} defines one setting twice, with different spellings")
    return values
