"""The C API's enums, structs and calls in C#."""

from collections.abc import Iterator

from c_api import Api, Enum, Field, Function, Struct, Type, camel, pascal

BASIC = {
    "void": "void",
    "bool": "byte",  # Which keeps structs blittable.
    "char": "byte",
    "uint8_t": "byte",
    "int32_t": "int",
    "uint32_t": "uint",
    "int64_t": "long",
    "uint64_t": "ulong",
    "size_t": "UIntPtr",
    "double": "double",
}
ENUM_NAMES = {
    "sw_form": "MemberForm",
    "sw_type": "StatType",
    "sw_operator": "ModifierOperator",
    "sw_notice_kind": "NoticeKinds",
    "sw_role": "LineRole",
}
INTERNAL_ENUMS = {"sw_sort"}

# A game passes these straight to the library. Their fields are generated, and the rest is in Values.cs.
PUBLIC_STRUCTS = {"sw_arg": "Arg", "sw_dice": "Dice", "sw_range": "Extent"}

# In memory only: a call passes and returns the number itself, as some ABIs treat a struct otherwise.
HANDLES = {"sw_entity": "Entity", "sw_instance": "Instance"}

# Any other opaque pointer has a SafeHandle, whose counting would cost a world more than a read does.
BARE_POINTERS = {"void", "sw_world"}

LIBRARIES = {"statwright.h": "Library", "tools.h": "ToolsLibrary"}


def enum_name(name: str) -> str:
    return ENUM_NAMES.get(name, pascal(name))


def spell(api: Api, of: Type, *, in_memory: bool = False, owned: bool = False) -> str:
    name, stars = of.name, "*" * of.pointers
    if of.pointers and (name in api.opaque or name in api.callbacks or name == "void"):
        is_safe = owned and name in api.opaque - BARE_POINTERS and of.pointers == 1
        return f"{pascal(name)}Handle" if is_safe else "IntPtr" + stars[1:]
    if name in HANDLES and (in_memory or of.pointers):
        return HANDLES[name] + stars
    if name in api.enums:
        return enum_name(name) + stars
    if name in api.structs:
        return PUBLIC_STRUCTS.get(name, f"Native{pascal(name)}") + stars
    return BASIC[api.basic(name)] + stars


def frees(function: Function) -> bool:
    return function.name.endswith(("_free", "_release"))


def signature(api: Api, start: str, name: str, function: Function) -> str:
    result = spell(api, function.result, owned=not function.result.const)
    listed = ", ".join(f"{spell(api, p.type, owned=not frees(function))} @{camel(p.name)}" for p in function.parameters)
    return f"{start} {result} {name}({listed});"


def block(heading: str, lines: list[str]) -> list[str]:
    return [heading, "{", *(f"    {line}" if line else "" for line in lines), "}"]


def spaced(blocks: Iterator[list[str]]) -> list[str]:
    return [line for lines in blocks for line in ["", *lines]][1:]


def enum(of: Enum) -> list[str]:
    members = {"NONE": 0, **of.members} if of.is_flags else of.members
    access = "internal" if of.name in INTERNAL_ENUMS else "public"
    lines = block(f"{access} enum {enum_name(of.name)}", [f"{pascal(name)} = {n}," for name, n in members.items()])
    return [f"/// <summary>The {of.name} of statwright.h.</summary>", *(["[Flags]"] if of.is_flags else []), *lines]


def struct(api: Api, of: Struct) -> list[str]:
    def names(field: Field, name: str) -> str:
        return ", ".join(f"{name}{i}" for i in range(field.type.length)) or name

    def declare(field: Field) -> str:
        spelt = spell(api, field.type, in_memory=True)
        if of.name in PUBLIC_STRUCTS:
            return f"private readonly {spelt} {names(field, '_' + camel(field.name))};"
        return f"public {spelt} {names(field, pascal(field.name))};"

    start = "public readonly partial" if of.name in PUBLIC_STRUCTS else "internal unsafe partial"
    return block(f"{start} struct {spell(api, Type(of.name))}", [declare(field) for field in of.fields])


def native_class(api: Api) -> list[str]:
    lines = [f"public const {BASIC[each.type]} {pascal(each.name)} = {each.value};" for each in api.constants]
    for function in api.functions:
        lines += ["", f"[DllImport({LIBRARIES[function.header]}, CallingConvention = CallingConvention.Cdecl)]"]
        lines.append(signature(api, "public static extern", function.name, function))
    return block("internal static unsafe partial class Native", lines)


def safe_handle(free: Function) -> list[str]:
    name = f"{pascal(free.parameters[0].type.name)}Handle"
    lines = [
        f"public {name}() : base(IntPtr.Zero, true) {{ }}",
        "",
        "public override bool IsInvalid => handle == IntPtr.Zero;",
        "",
        *block("protected override bool ReleaseHandle()", [f"Native.{free.name}(handle);", "return true;"]),
    ]
    return block(f"internal sealed class {name} : SafeHandle", lines)


def declarations(api: Api) -> Iterator[list[str]]:
    yield from map(enum, api.enums.values())
    yield from (struct(api, each) for each in api.structs.values())
    for callback in api.callbacks.values():
        delegate = signature(api, "internal unsafe delegate", f"Native{pascal(callback.name)}", callback)
        yield ["[UnmanagedFunctionPointer(CallingConvention.Cdecl)]", delegate]
    for function in filter(frees, api.functions):
        if function.parameters[0].type.name in api.opaque - BARE_POINTERS:
            yield safe_handle(function)
    yield native_class(api)


def source(api: Api) -> list[str]:
    return [
        "#pragma warning disable CS0649 // The library fills in the fields.",
        "using System;",
        "using System.Runtime.InteropServices;",
        "",
        *block("namespace Statwright", spaced(declarations(api))),
    ]
