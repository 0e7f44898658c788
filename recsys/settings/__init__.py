"""All settings, and how the file, `--set` and flags combine into them."""

import difflib
import os
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError
from pydantic.fields import FieldInfo

from recsys.errors import InputError
from recsys.settings.affinity import (
    AffinitySettings,
    CandidateSettings,
    ProfileSettings,
    RuleSettings,
    SegmentSettings,
)
from recsys.settings.base import Section
from recsys.settings.engine import EngineSettings, SqlSettings
from recsys.settings.inputs import Columns, InputSettings
from recsys.settings.lists import FilterSettings, ListSettings, RunSettings
from recsys.settings.methods import BlendSettings, EvaluationSettings, UsualsSettings
from recsys.settings.ratings import RatingSettings
from recsys.settings.related import RelatedSettings

DEFAULT_FILE = Path("recsys.toml")


class Settings(Section):
    run: RunSettings = Field(default_factory=RunSettings)
    input: InputSettings = Field(default_factory=InputSettings)
    columns: Columns = Field(default_factory=Columns)
    """The user's header for each standard column."""
    lists: ListSettings = Field(default_factory=ListSettings)
    filters: FilterSettings = Field(default_factory=FilterSettings)
    profile: ProfileSettings = Field(default_factory=ProfileSettings)
    rules: RuleSettings = Field(default_factory=RuleSettings)
    segments: SegmentSettings = Field(default_factory=SegmentSettings)
    candidates: CandidateSettings = Field(default_factory=CandidateSettings)
    affinity: AffinitySettings = Field(default_factory=AffinitySettings)
    blend: BlendSettings = Field(default_factory=BlendSettings)
    usuals: UsualsSettings = Field(default_factory=UsualsSettings)
    evaluation: EvaluationSettings = Field(default_factory=EvaluationSettings)
    ratings: RatingSettings = Field(default_factory=RatingSettings)
    related: RelatedSettings = Field(default_factory=RelatedSettings)
    engine: EngineSettings = Field(default_factory=EngineSettings)
    sql: SqlSettings = Field(default_factory=SqlSettings)

    def changed(self, changes: Mapping[str, object]) -> "Settings":
        """A copy with each `section.key` replaced. A value of None changes nothing."""
        return _validate(self.model_dump(exclude_unset=True), changes)

    def without(self, key: str) -> "Settings":
        """A copy with the setting `section.key` back at its default."""
        values = self.model_dump(exclude_unset=True)
        section, _, name = key.partition(".")
        values.get(section, {}).pop(name, None)
        return _validate(values, {})

    def as_set(self) -> dict[str, Any]:
        """The values that were set, by `section.key`."""
        sections = self.model_dump(exclude_unset=True).items()
        return {
            f"{section}.{key}": value for section, own in sections for key, value in own.items()
        }


def load_settings(config: str | Path | None, changes: Mapping[str, object]) -> Settings:
    """The settings in `config` (or in `recsys.toml`, if there is one), with `changes` on top."""
    if config is None and not DEFAULT_FILE.exists():
        return _validate({}, changes)
    path = Path(config or DEFAULT_FILE)
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the settings in {path}: {error}") from None
    return _validate(values, changes)


def parse_assignment(text: str) -> tuple[str, object]:
    """Splits `section.key=value`. Bare values stay text, so that an id such as 007 survives."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise InputError(f"--set takes section.key=value, not {text!r}.")
    if not value.startswith(("[", "{", '"', "'")):
        return key, value
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except tomllib.TOMLDecodeError:
        raise InputError(f'Cannot read --set {text}. A list looks like ["A", "B"].') from None


def all_fields(section: type[Section] = Settings, at: str = "") -> Iterator[tuple[str, FieldInfo]]:
    """Every setting's dotted name and definition."""
    for name, field in section.model_fields.items():
        key, kind = at + (field.alias or name), field.annotation
        if isinstance(kind, type) and issubclass(kind, Section):
            yield from all_fields(kind, f"{key}.")
        else:
            yield key, field


def _validate(values: dict[str, Any], changes: Mapping[str, object]) -> Settings:
    for key, value in changes.items():
        if value is None:
            continue
        # The third part may be a class name, which can hold dots of its own.
        *parents, leaf = key.split(".", 2)
        table = values
        for parent in parents:
            if not isinstance(table.get(parent), dict):
                table[parent] = {}
            table = table[parent]
        table[leaf] = os.fspath(value) if isinstance(value, os.PathLike) else value
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise InputError(_describe(error.errors()[0])) from None


def _describe(problem: Mapping[str, Any]) -> str:
    key, value = ".".join(map(str, problem["loc"])), problem["input"]
    if problem["type"] != "extra_forbidden":
        cause = problem["msg"].removeprefix("Value error, ")
        return f"{key} cannot be {value!r}: {cause[0].lower()}{cause[1:]}."
    if isinstance(value, dict) and value:
        key += f".{next(iter(value))}"
    known = [name for name, _ in all_fields()]
    same_leaf = [name for name in known if name.split(".")[-1] == key.split(".")[-1]]
    nearest = difflib.get_close_matches(key, same_leaf or known, n=1, cutoff=0)[0]
    return f"Unknown setting {key}. Did you mean {nearest}?"
