"""What the generators share: the tables of the node union, and the frame of a header."""

import re
import sys
from pathlib import Path
from typing import NamedTuple

SCHEMAS = Path(__file__).parent.parent / "flatbuffers_sdk" / "schemas"
FIELD = re.compile(r"(\w+)\s*:\s*([\w.\[\]]+)\s*(?:=\s*([^\s(;]+))?\s*(?:\(([^)]*)\))?\s*;")


class Field(NamedTuple):
    name: str
    type: str
    is_optional: bool
    annotations: list[str]


def body_of(declaration: str, text: str) -> str:
    """What stands between the braces of a table or a union."""
    found = re.search(rf"{declaration}\b[^{{]*{{([^}}]*)}}", text)
    if found is None:
        sys.exit(f"the schemas have no {declaration}")
    return found[1]


def node_tables() -> dict[str, list[Field]]:
    """Each member of NodeAttributes, with its live fields."""
    text = "\n".join(path.read_text("utf-8-sig") for path in sorted(SCHEMAS.glob("*.fbs")))
    text = re.sub(r"//.*", "", text)
    tables = {}
    for table in re.findall(r"\w+", body_of("union NodeAttributes", text)):
        body = body_of(f"table {table}", text)
        fields = [
            Field(name, kind, default == "null", re.findall(r"\w+", annotations))
            for name, kind, default, annotations in FIELD.findall(body)
        ]
        tables[table] = [field for field in fields if "deprecated" not in field.annotations]
    return tables


def write_header(lines: list[str]) -> None:
    """To the path on the command line."""
    head = [
        "#pragma once",
        "#include <hipdnn_flatbuffers_sdk/data_objects/graph_generated.h>",
        "#include <map>",
        "namespace hipdnn_flatbuffers_sdk::data_objects {",
    ]
    Path(sys.argv[1]).write_text("\n".join(head + lines + ["}\n"]))
