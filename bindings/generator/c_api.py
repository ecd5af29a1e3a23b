"""The C API as data. Clang reads the headers, and works out each constant and each struct's layout."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Node = dict[str, Any]  # Of clang's syntax tree.

HEADERS = Path(__file__).resolve().parents[2] / "include/statwright"
CLANG = ["clang-19", "-xc", "-std=c23", "--target=wasm32", "-ffreestanding", "-w", f"-I{HEADERS}"]
CONSTANT_TYPES = ["int32_t", "uint32_t", "int64_t", "uint64_t", "double"]
TYPE = re.compile(r"(const )?(?:struct )?(\w+)((?: ?\*(?:const)?)*)(?:\[(\d+)\])?")


@dataclass(frozen=True)
class Type:
    name: str  # As the header spells it: "sw_entity", "double".
    pointers: int = 0
    const: bool = False
    length: int = 0  # Of an array.


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    offset: int = 0  # In a struct on wasm32.


@dataclass(frozen=True)
class Struct:
    name: str
    fields: list[Field]
    size: int  # On wasm32.


@dataclass(frozen=True)
class Enum:
    """An integer typedef, and the enumerators that follow it."""

    name: str
    members: dict[str, int]  # By what is left without their common prefix: "USED_UP".
    is_flags: bool


@dataclass(frozen=True)
class Constant:
    name: str
    type: str  # "int32_t", "uint32_t", "int64_t", "uint64_t" or "double".
    value: int


@dataclass(frozen=True)
class Function:
    name: str
    parameters: list[Field]
    result: Type
    header: str


@dataclass
class Api:
    aliases: dict[str, str] = field(default_factory=dict)
    opaque: set[str] = field(default_factory=set)
    enums: dict[str, Enum] = field(default_factory=dict)
    structs: dict[str, Struct] = field(default_factory=dict)
    callbacks: dict[str, Function] = field(default_factory=dict)
    constants: list[Constant] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)

    def basic(self, name: str) -> str:
        """What an alias stands for in the end: "uint64_t" for "sw_entity"."""
        return self.basic(self.aliases[name]) if name in self.aliases else name


def words(name: str) -> list[str]:
    return name.lower().removeprefix("sw_").split("_")


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in words(name))


def camel(name: str) -> str:
    return words(name)[0] + pascal(name)[len(words(name)[0]) :]


def clang(source: str, *arguments: str) -> str:
    # There is no C library for this target, and the headers need only one function of it.
    with tempfile.TemporaryDirectory() as library:
        Path(library, "string.h").write_text("__SIZE_TYPE__ strlen(const char*);")
        command = [*CLANG, f"-I{library}", *arguments, "-"]
        return subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def syntax_tree(source: str) -> list[Node]:
    nodes: list[Node] = json.loads(clang(source, "-fsyntax-only", "-Xclang", "-ast-dump=json"))["inner"]
    return nodes


def children(node: Node, kind: str) -> list[Node]:
    return [child for child in node.get("inner", []) if child["kind"] == kind]


def descendants(node: Node) -> Iterator[Node]:
    yield node
    for child in node.get("inner", []):
        yield from descendants(child)


def parse_type(spelling: str) -> Type:
    match = TYPE.fullmatch(spelling.strip())
    if not match:
        raise ValueError(f"the bindings cannot take the type `{spelling}`")
    return Type(match[2], match[3].count("*"), bool(match[1]), int(match[4] or 0))


def fields(node: Node, kind: str) -> list[Field]:
    return [Field(child["name"], parse_type(child["type"]["qualType"])) for child in children(node, kind)]


def evaluate(source: str, expressions: list[str]) -> dict[str, int]:
    lines = "".join(f"probe{i} = (long long)({expression}),\n" for i, expression in enumerate(expressions))
    probes = children(syntax_tree(f"{source}enum : long long {{\n{lines}}};")[-1], "EnumConstantDecl")
    values = [next(node["value"] for node in descendants(probe) if "value" in node) for probe in probes]
    return dict(zip(expressions, map(int, values), strict=True))


def type_of(constant: str) -> str:
    cases = ", ".join(f"{name}: {position}" for position, name in enumerate(CONSTANT_TYPES))
    return f"_Generic({constant}, {cases})"


def questions(nodes: list[Node], macros: list[str]) -> Iterator[str]:
    """All that the compiler has to work out."""
    for node in nodes:
        for name in (child["name"] for child in children(node, "EnumConstantDecl")):
            yield name
        for name in (child["name"] for child in children(node, "FieldDecl")):
            yield from (f"sizeof({node['name']})", f"offsetof({node['name']}, {name})")
    for macro in macros:
        yield from (macro, type_of(macro), f"{macro} == (long long){macro}")


def add_enum(api: Api, node: Node, before: Node, value: dict[str, int]) -> None:
    names = [child["name"] for child in children(node, "EnumConstantDecl")]
    if before.get("name") not in api.aliases:
        api.constants += [Constant(name, "uint32_t", value[name]) for name in names]
        return
    prefix = os.path.commonprefix(names).rpartition("_")[0] + "_"
    is_flags = any(part.get("opcode") == "<<" for part in descendants(node))
    members = {name.removeprefix(prefix): value[name] for name in names}
    api.enums[before["name"]] = Enum(before["name"], members, is_flags)


def add_typedef(api: Api, node: Node, header: str) -> None:
    name, spelling = node["name"], node["type"]["qualType"]
    if spelling.endswith(")"):
        result, _, listed = spelling[:-1].partition("(")
        parameters = [Field(f"argument{i}", parse_type(each)) for i, each in enumerate(listed.split(","))]
        api.callbacks[name] = Function(name, parameters, parse_type(result), header)
    elif not spelling.startswith("struct "):
        api.aliases[name] = spelling
    elif name not in api.structs:
        api.opaque.add(name)


def read_api() -> Api:
    source = '#include "statwright.h"\n#include "tools.h"\n'
    nodes = [
        node for node in syntax_tree(source) if node.get("name", "").startswith("sw_") or node["kind"] == "EnumDecl"
    ]
    macros = [name for name in re.findall(r"^#define (SW_\w+) ", clang(source, "-E", "-dD"), re.M) if name != "SW_API"]
    value = evaluate(source, list(dict.fromkeys(questions(nodes, macros))))
    in_core = {node.get("name") for node in syntax_tree('#include "statwright.h"')}

    api = Api()
    for macro in macros:
        if not value[f"{macro} == (long long){macro}"]:
            raise ValueError(f"the bindings cannot take {macro}, which is not whole")
        api.constants.append(Constant(macro, CONSTANT_TYPES[value[type_of(macro)]], value[macro]))
    for before, node in zip([{}, *nodes], nodes, strict=False):
        name = node.get("name", "")
        header = "statwright.h" if name in in_core else "tools.h"
        if node["kind"] == "EnumDecl":
            add_enum(api, node, before, value)
        elif node["kind"] == "TypedefDecl":
            add_typedef(api, node, header)
        elif node["kind"] == "RecordDecl" and node.get("completeDefinition"):
            placed = [Field(f.name, f.type, value[f"offsetof({name}, {f.name})"]) for f in fields(node, "FieldDecl")]
            api.structs[name] = Struct(name, placed, value[f"sizeof({name})"])
            api.opaque.discard(name)
        elif node["kind"] == "FunctionDecl" and not node.get("inline"):
            result = parse_type(node["type"]["qualType"].partition("(")[0])
            api.functions.append(Function(name, fields(node, "ParmVarDecl"), result, header))
    return api
