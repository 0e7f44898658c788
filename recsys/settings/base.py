"""What all sections of the settings share."""

from os.path import expanduser
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field


class Section(BaseModel):
    """A table of `recsys.toml`. A field's docstring is its entry in the manual."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        coerce_numbers_to_str=True,
        serialize_by_alias=True,
        defer_build=True,
    )


def _fraction(value: float) -> float:
    if not 0 <= value <= 1:
        raise ValueError("it is a fraction from 0 to 1: write 0.1 for 10%")
    return value


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | int) else value


Fraction = Annotated[float, AfterValidator(_fraction)]
Names = Annotated[tuple[str, ...], BeforeValidator(_listed)]
Location = Annotated[str, AfterValidator(expanduser)]  # no shell expands ~ in a settings file
Count = Annotated[int, Field(ge=1, le=1_000_000_000)]
Days = Annotated[int, Field(ge=1, le=30_000)]
Weight = Annotated[float, Field(ge=0, le=1000)]
