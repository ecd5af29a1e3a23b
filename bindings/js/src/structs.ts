// The structs of statwright.h, field by field in their order there. The ABI only ever adds fields at the end.
import type { Native } from "./native.js";

export const ticksPerUnit = 705_600_000;
export const never = 2n ** 63n - 1n;

interface Field<T> {
  size: number;
  align: number;
  read: (native: Native, address: number) => T;
}

const field = <T>(size: number, align: number, read: Field<T>["read"]): Field<T> => ({ size, align, read });

const bool = field(1, 1, (native, at) => native.view.getUint8(at) !== 0);
const i32 = field(4, 4, (native, at) => native.view.getInt32(at, true));
const u32 = field(4, 4, (native, at) => native.u32(at));
const pointer = u32;
const id = field(8, 8, (native, at) => native.u64(at));
const u64 = field(8, 8, (native, at) => native.view.getBigUint64(at, true));
const f64 = field(8, 8, (native, at) => native.f64(at));
const string = field(8, 4, (native, at) => native.text(at));
const range = field(16, 8, (native, at) => ({ low: native.f64(at), high: native.f64(at + 8) }));
const time = field(8, 8, (native, at) => {
  const ticks = native.view.getBigInt64(at, true);
  return ticks === never ? Infinity : Number(ticks) / ticksPerUnit;
});

function struct<Fields extends Record<string, Field<unknown>>>(fields: Fields) {
  let end = 0;
  const placed = Object.entries(fields).map(([name, { size, align, read }]) => {
    const offset = Math.ceil(end / align) * align;
    end = offset + size;
    return { name, offset, read };
  });
  return (native: Native, address: number) =>
    Object.fromEntries(placed.map(({ name, offset, read }) => [name, read(native, address + offset)])) as {
      [Name in keyof Fields]: ReturnType<Fields[Name]["read"]>;
    };
}

/** Follows the `next` pointers of a list. */
export function chain<T extends { next: number }>(
  native: Native,
  first: number,
  read: (native: Native, address: number) => T,
): T[] {
  const items: T[] = [];
  for (let address = first; address !== 0;) {
    const item = read(native, address);
    items.push(item);
    address = item.next;
  }
  return items;
}

export const readVersions = struct({ release: string, abi: u32, save: u32, numerics: u32 });

export const readDiagnostic = struct({
  next: pointer,
  status: i32,
  line: u32,
  column: u32,
  file: string,
  message: string,
  hint: string,
  text: string,
});

export const readRulesInfo = struct({
  ok: bool,
  countsTurns: bool,
  name: string,
  title: string,
  doc: string,
  diagnostics: pointer,
  report: string,
});

export const readDeclaration = struct({
  id,
  owner: id,
  name: string,
  label: string,
  doc: string,
  file: string,
  line: u32,
  sort: i32,
  form: i32,
  type: i32,
  typeOf: id,
  value: f64,
  low: f64,
  high: f64,
  whole: bool,
  isAbstract: bool,
  isOptional: bool,
  isHidden: bool,
  lowerIsBetter: bool,
  indexed: id,
});

export const readInstanceInfo = struct({
  effect: id,
  phase: id,
  bearer: id,
  source: id,
  elapsed: time,
  remaining: time,
  stacks: i32,
  active: bool,
});

export const readOutcome = struct({ args: pointer, count: u32, cancelled: bool });

export const readNotice = struct({
  kind: u32,
  reason: i32,
  id,
  time,
  entity: id,
  instance: id,
  userData: u64,
  before: f64,
  after: f64,
  outcome: pointer,
  fault: pointer,
});

export const readLine = struct({
  next: pointer,
  children: pointer,
  role: i32,
  op: i32,
  id,
  entity: id,
  instance: id,
  name: string,
  label: string,
  formula: string,
  condition: string,
  parameters: string,
  whyNot: string,
  shown: string,
  amount: range,
  counted: range,
  before: range,
  after: range,
  remaining: time,
  stacks: i32,
  rank: i32,
  applied: bool,
});

// The structs that are written: each one's size, and the offsets of the fields that are set.
export const arg = { size: 16, id: 0, value: 8 };
export const dice = { size: 20, count: 0, sides: 8, bonus: 16 };
export const modifier = { size: 48, member: 0, op: 8, amount: 16, label: 24, layer: 32, priority: 40 };
export const loadOptions = { size: 36, selection: 4, name: 12, folders: 20, folderCount: 24, read: 28 };
export const worldOptions = {
  size: 64,
  notices: 4,
  noticeCapacity: 8,
  seed: 16,
  statementBudget: 24,
  firingLimit: 32,
  workBudget: 48,
  memoryLimit: 56,
};
export const toolsOptions = { size: 20, threads: 4, progress: 8 };

/** The name of a C enumerator. */
export function nameAt<T>(names: readonly T[], position: number): T {
  const name = names[position];
  if (name === undefined) throw new Error("this statwright.wasm belongs to another version");
  return name;
}
