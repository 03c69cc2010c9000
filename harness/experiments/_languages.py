"""The name, script, family and genus of each language of NTREX.

`ntrex_languages.csv` takes family and genus from WALS (Dryer and Haspelmath, CC BY 4.0), except
those of Dzongkha and Pashto, which are model-labelled. Scripts were measured from the text.
"""

import csv
import difflib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from pydantic import Field

from harness.experiment import Parameters
from harness.measure.similarity.jobs import Language


class LanguageFacts(Parameters):
    name: str = Field(description="The language's English name.")
    script: str = Field(description="Its script, such as Latn.")
    family: str = Field(description="Its family, such as Indo-European.")
    genus: str = Field(description="Its branch of the family, such as Slavic.")


@cache
def ntrex_languages() -> dict[str, Language]:
    lines = files(__package__).joinpath("ntrex_languages.csv").read_text("utf-8").splitlines()
    return {row["column"]: Language(**row) for row in csv.DictReader(lines)}


def language(column: str, facts: Mapping[str, LanguageFacts]) -> Language:
    if column in facts:
        return Language(column, **facts[column].model_dump())
    if column not in ntrex_languages():
        nearest = ", ".join(difflib.get_close_matches(column, ntrex_languages(), cutoff=0))
        raise ValueError(
            f"'{column}' is not a language of NTREX (nearest: {nearest}). Correct it, or describe"
            " it under `facts`"
        )
    return ntrex_languages()[column]
