// How C's values lie in the engine's memory. generated/c.ts describes each struct and enum in these terms.
import { invalid } from "./error.js";
import type { Native } from "./native.js";

/** `Given` is what can be written, where that is more than what is read. */
export interface Field<T, Given = T> {
  size: number;
  read(native: Native, address: number): T;
  write(native: Native, address: number, value: Given): void;
}

export const bool: Field<boolean> = {
  size: 1,
  read: (native, at) => native.view.getUint8(at) !== 0,
  write: (native, at, value) => native.view.setUint8(at, Number(value)),
};

export const i32: Field<number> = {
  size: 4,
  read: (native, at) => native.view.getInt32(at, true),
  write: (native, at, value) => native.view.setInt32(at, value, true),
};

export const u32: Field<number> = {
  size: 4,
  read: (native, at) => native.view.getUint32(at, true),
  write: (native, at, value) => native.view.setUint32(at, value, true),
};

export const pointer = u32;

export const u64: Field<bigint, number | bigint> = {
  size: 8,
  read: (native, at) => native.view.getBigUint64(at, true),
  write: (native, at, value) => native.view.setBigUint64(at, BigInt(value), true),
};

export const i64: typeof u64 = { ...u64, read: (native, at) => native.view.getBigInt64(at, true) };

/** An id or a handle, which fits in a number. */
export const id: Field<number, number | bigint> = { ...u64, read: (native, at) => Number(u64.read(native, at)) };

export const f64: Field<number> = {
  size: 8,
  read: (native, at) => native.view.getFloat64(at, true),
  write: (native, at, value) => native.view.setFloat64(at, value, true),
};

/** What is written lasts until the end of the enclosing scope. */
export const string: Field<string, string | Uint8Array> = {
  size: 8,
  read: (native, at) => native.text(at),
  write: (native, at, value) => native.string(value, at),
};

export function array<T, Given>(item: Field<T, Given>, length: number): Field<T[], readonly Given[]> {
  return {
    size: item.size * length,
    read: (native, at) => native.list(item, at, length),
    write: (native, at, values) => values.forEach((value, index) => item.write(native, at + index * item.size, value)),
  };
}

type Fields = Record<string, [offset: number, field: Field<unknown, never>]>;
type Read<Of extends Fields> = { [Name in keyof Of]: ReturnType<Of[Name][1]["read"]> };
type Written<Of extends Fields> = { [Name in keyof Of]?: Parameters<Of[Name][1]["write"]>[2] };

/** A field that is left out is not written. */
export function struct<Of extends Fields>(size: number, fields: Of): Field<Read<Of>, Written<Of>> {
  const placed = Object.entries(fields);
  return {
    size,
    read(native, at) {
      const values: Record<string, unknown> = {};
      for (const [name, [offset, field]] of placed) values[name] = field.read(native, at + offset);
      return values as Read<Of>;
    },
    write(native, at, values) {
      for (const [name, [offset, field]] of placed) {
        const value = (values as Record<string, unknown>)[name];
        if (value !== undefined) field.write(native, at + offset, value as never);
      }
    },
  };
}

export interface Enumeration<Name extends string> {
  names: Name[];
  values: Record<Name, number>;
  nameOf(value: number): Name;
  /** Of a name that a game gave, which may be wrong. */
  valueFor(name: Name, what: string): number;
}

export type NameIn<Of> = Of extends Enumeration<infer Name> ? Name : never;

export function enumeration<Name extends string>(values: Record<Name, number>): Enumeration<Name> {
  const names = Object.keys(values) as Name[];
  const byValue = new Map(names.map((name) => [values[name], name]));
  return {
    names,
    values,
    nameOf(value) {
      const name = byValue.get(value);
      if (name === undefined) throw new Error("this statwright.wasm belongs to another version");
      return name;
    },
    valueFor(name, what) {
      if (!names.includes(name)) throw invalid(`no ${what} '${name}'; there are: ${names.join(", ")}`);
      return values[name];
    },
  };
}
