"""What a claim file may say, for people and for editors."""

import inspect
import json
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import ValidationError

from harness import registry
from harness.claims.schema import ClaimFile
from harness.experiment import Column, Experiment


def describe(name: str) -> str:
    experiment = registry.find(name)
    assert experiment is not None
    schema = experiment.model_json_schema()
    lines = [
        name,
        *(f"  {line}" for line in inspect.cleandoc(experiment.__doc__ or "").splitlines()),
    ]
    lines += ["  Parameters:", *_parameters(schema, schema.get("$defs", {}), "    "), "  Columns:"]
    lines += [
        f"    {key} ({column.role}): {column.about}" for key, column in _columns(experiment).items()
    ]
    return "\n".join([*lines, ""])


def _parameters(schema: Mapping[str, Any], shared: Mapping[str, Any], indent: str) -> Iterator[str]:
    for key, field in schema.get("properties", {}).items():
        default = f" = {json.dumps(field['default'])}" if "default" in field else ""
        default = " (required)" if key in schema.get("required", ()) else default
        yield f"{indent}{key}{default}: {field.get('description', '')}".rstrip(": ")
        for group, inner in shared.items():
            if f'/{group}"' in json.dumps(field):
                yield from _parameters(inner, shared, f"{indent}  ")


def _columns(experiment: type[Experiment]) -> Mapping[str, Column]:
    """With default parameters. Required ones only fill in levels, so they may be left empty."""
    try:
        return experiment().columns()
    except ValidationError:
        fields = experiment.model_fields
        empty: dict[str, Any] = {key: {} for key, field in fields.items() if field.is_required()}
        return experiment.model_construct(**empty).columns()


def json_schema() -> dict[str, Any]:
    schema = ClaimFile.model_json_schema()
    shared, cases = schema["$defs"], []
    for name in registry.names():
        experiment = registry.find(name)
        assert experiment is not None
        own = experiment.model_json_schema(ref_template=f"#/$defs/{name}.{{model}}")
        shared |= {f"{name}.{key}": inner for key, inner in own.pop("$defs", {}).items()}
        own.pop("required", None)  # a scale may supply them
        chosen = {"properties": {"uses": {"const": name}}, "required": ["uses"]}
        cases.append({"if": chosen, "then": {"properties": {"with": own}}})
    shared["ExperimentEntry"]["allOf"] = cases
    shared["ExperimentEntry"]["properties"]["uses"]["examples"] = registry.names()
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **_as_typed(schema)}


def _as_typed(schema: Any) -> Any:
    """An editor reads `arxiv: 2502.02103` as a number, where the harness reads text."""
    if isinstance(schema, list):
        return [_as_typed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    typed = {key: _as_typed(value) for key, value in schema.items()}
    if typed.get("type") == "string" and "enum" not in typed and "const" not in typed:
        typed["type"] = ["string", "number", "boolean"]
    return typed
