"""The C API's enums, structs and calls in TypeScript, as WebAssembly has them."""

from collections.abc import Iterator

from c_api import Api, Enum, Function, Struct, Type, camel

# The fields of src/layout.ts. Any other alias is what it stands for.
FIELDS = {
    "bool": "bool",
    "int32_t": "i32",
    "uint32_t": "u32",
    "size_t": "u32",
    "int64_t": "i64",
    "uint64_t": "u64",
    "double": "f64",
    "sw_id": "id",
    "sw_handle": "id",
    "sw_string": "string",
}


def field(api: Api, of: Type) -> str:
    if of.length:
        return f"layout.array({field(api, Type(of.name, of.pointers))}, {of.length})"
    if of.pointers:
        return "layout.pointer"
    if of.name in FIELDS:
        return f"layout.{FIELDS[of.name]}"
    return camel(of.name) if of.name in api.structs else field(api, Type(api.aliases[of.name]))


def is_wide(api: Api, of: Type) -> bool:
    return not of.pointers and api.basic(of.name) in ("int64_t", "uint64_t")


def word(api: Api, of: Type) -> str:
    if of.name in api.structs and not of.pointers and len(api.structs[of.name].fields) == 1:
        raise ValueError(f"WebAssembly passes {of.name} as its one field, and the bindings expect an address")
    return "bigint" if is_wide(api, of) else "undefined" if of == Type("void") else "number"


def enum(of: Enum) -> Iterator[str]:
    yield f"export const {camel(of.name)} = layout.enumeration({{"
    yield from (f"  {name.lower()}: {value}," for name, value in of.members.items())
    yield "});"


def struct(api: Api, of: Struct) -> Iterator[str]:
    yield f"export const {camel(of.name)} = layout.struct({of.size}, {{"
    yield from (f"  {camel(each.name)}: [{each.offset}, {field(api, each.type)}]," for each in of.fields)
    yield "});"


def call(api: Api, function: Function) -> str:
    if function.result.name in api.structs and not function.result.pointers:
        raise ValueError(f"the bindings cannot take {function.name}, which gives a struct by value")
    listed = ", ".join(f"{camel(each.name)}: {word(api, each.type)}" for each in function.parameters)
    return f"  _{function.name}({listed}): {word(api, function.result)};"


def callback_signature(api: Api, function: Function) -> str:
    """As Emscripten's addFunction wants it."""
    letters = {Type("double"): "d", Type("void"): "v"}
    types = [function.result, *(each.type for each in function.parameters)]
    return "".join("j" if is_wide(api, each) else letters.get(each, "i") for each in types)


def source(api: Api) -> Iterator[str]:
    yield from ('import * as layout from "../layout.js";', "")
    for each in api.constants:
        yield f"export const {camel(each.name)} = {each.value}{'n' if is_wide(api, Type(each.type)) else ''};"
    for callback in api.callbacks.values():
        yield f'export const {camel(callback.name)} = "{callback_signature(api, callback)}";'
    for enumeration in api.enums.values():
        yield from ("", *enum(enumeration))
    for record in api.structs.values():
        if record.name not in FIELDS:
            yield from ("", *struct(api, record))
    yield from ("", "/** A bool is 0 or 1, and a struct is passed by its address. */", "export interface Calls {")
    yield from ("  _malloc(size: number): number;", "  _free(block: number): undefined;")
    yield from (call(api, function) for function in api.functions)
    yield "}"


def exports(api: Api) -> list[str]:
    return ["_malloc", "_free", *(f"_{function.name}" for function in api.functions)]
