"""What `with` may say about a table."""

from typing import Literal

from pydantic import Field

from harness.claims.filters import Names
from harness.experiment import Parameters


class Stack(Parameters):
    """Turns one column per model, say, into a column of names and a column of values."""

    columns: Names = Field(min_length=1)
    names: str
    values: str


class TableOptions(Parameters):
    decimal: Literal[".", ","] | None = None
    sheet: str | None = None
    stack: Stack | None = None
    summaries: Literal["drop", "keep"] | None = None
