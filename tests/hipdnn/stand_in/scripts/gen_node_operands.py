"""Writes what the heuristics know of each node type's required tensors."""

import re
import sys

from node_tables import Field, node_tables, write_header


def check(table: str, fields: list[Field]) -> None:
    published: set[str] = set()
    for field in fields:
        is_tensor = "cache_uid" in field.annotations
        if "work_data_dependent" in field.annotations and not is_tensor:
            sys.exit(f"{table}.{field.name} decides the work, and is no tensor")
        if field.type in ("string", "[ubyte]", "[byte]"):
            continue
        name = re.sub("_tensor_uids?$", "", field.name) if is_tensor else field.name
        if name in published:
            sys.exit(f"{table} has two operands called {name}")
        published.add(name)


lines = [
    "struct RequiredOperands { int count; bool decideWork; };",
    "inline RequiredOperands requiredOperandsOf(NodeAttributes type) {",
]
for table, fields in node_tables().items():
    check(table, fields)
    tensors = [field for field in fields if "cache_uid" in field.annotations]
    required = [field for field in tensors if field.type == "long" and not field.is_optional]
    decide = any("work_data_dependent" in field.annotations for field in required)
    operands = f"{{{len(required)}, {str(decide).lower()}}}"
    lines.append(f"if(type == NodeAttributes::{table}) return {operands};")
write_header(lines + ["return {0, false};", "}"])
