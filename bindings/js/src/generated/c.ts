// Generated from include/statwright by `python3 bindings/generator/generate.py`. Do not edit.
import * as layout from "../layout.js";

export const abiVersion = 1;
export const any = 9007199254740991n;
export const noChoice = -1;
export const ticksPerUnit = 705600000n;
export const never = 9223372036854775807n;
export const standardLayer = 1n;
export const dropMisfits = 1;
export const clampMisfits = 2;
export const sameRules = 4;
export const readFn = "iiiii";
export const reallocateFn = "iiiii";
export const progressFn = "iiidd";

export const status = layout.enumeration({
  ok: 0,
  refused: 1,
  fault: 2,
  stale: 3,
  budget: 4,
  memory: 5,
  invalid: 6,
  bad_save: 7,
  unfinished: 8,
  bad_rules: 9,
  bad_packet: 10,
  hidden: 11,
});

export const refusalKind = layout.enumeration({
  stated: 0,
  requirement: 1,
  slot: 2,
  conflict: 3,
  bearer: 4,
  source: 5,
});

export const sort = layout.enumeration({
  kind: 1,
  preset: 2,
  member: 3,
  effect: 4,
  parameter: 5,
  event: 6,
  action: 7,
  function: 8,
  layer: 9,
  enum: 10,
  constant: 11,
  phase: 12,
  revision: 13,
  variant: 14,
});

export const form = layout.enumeration({
  input: 1,
  stat: 2,
  roll: 3,
  pool: 4,
  link: 5,
  slot: 6,
  many: 7,
});

export const type = layout.enumeration({
  none: 0,
  number: 1,
  bool: 2,
  enum: 3,
  set: 4,
  entity: 5,
  instance: 6,
  dice: 7,
  text: 8,
  effect: 9,
});

export const operator = layout.enumeration({
  add: 0,
  subtract: 1,
  increase: 2,
  reduce: 3,
  multiply: 4,
  divide: 5,
  set: 6,
  at_least: 7,
  at_most: 8,
  when: 9,
});

export const noticeKind = layout.enumeration({
  changed: 1,
  started: 2,
  ended: 4,
  event: 8,
  fault: 16,
  created: 32,
  destroyed: 64,
  renewed: 128,
  phase: 256,
  overflow: 512,
  stored: 1024,
  overfull: 2048,
  answered: 4096,
  corrected: 8192,
  retracted: 16384,
});

export const endReason = layout.enumeration({
  removed: 0,
  expired: 1,
  condition: 2,
  used_up: 3,
  destroyed: 4,
});

export const role = layout.enumeration({
  member: 0,
  base: 1,
  step: 2,
  layer: 3,
  modifier: 4,
  reading: 5,
  effect: 6,
  aura: 7,
  duration: 8,
  requirement: 9,
});

export const sight = layout.enumeration({
  unseen: 0,
  seen: 1,
  owned: 2,
});

export const audience = layout.enumeration({
  all: 0,
  owner: 1,
  nobody: 2,
});

export const versions = layout.struct(20, {
  release: [0, layout.string],
  abi: [8, layout.u32],
  save: [12, layout.u32],
  numerics: [16, layout.u32],
});

export const dice = layout.struct(20, {
  count: [0, layout.array(layout.i32, 2)],
  sides: [8, layout.array(layout.i32, 2)],
  bonus: [16, layout.i32],
});

export const arg = layout.struct(16, {
  id: [0, layout.id],
  value: [8, layout.f64],
});

export const refusal = layout.struct(40, {
  kind: [0, layout.i32],
  effect: [8, layout.id],
  slot: [16, layout.id],
  instance: [24, layout.id],
  reason: [32, layout.string],
});

export const diagnostic = layout.struct(52, {
  next: [0, layout.pointer],
  status: [4, layout.i32],
  line: [8, layout.u32],
  column: [12, layout.u32],
  file: [16, layout.string],
  message: [24, layout.string],
  hint: [32, layout.string],
  text: [40, layout.string],
  refusal: [48, layout.pointer],
});

export const loadOptions = layout.struct(44, {
  size: [0, layout.u32],
  selection: [4, layout.string],
  name: [12, layout.string],
  folders: [20, layout.pointer],
  folderCount: [24, layout.u32],
  read: [28, layout.pointer],
  user: [32, layout.pointer],
  translation: [36, layout.string],
});

export const rulesInfo = layout.struct(56, {
  ok: [0, layout.bool],
  countsTurns: [1, layout.bool],
  name: [4, layout.string],
  title: [12, layout.string],
  doc: [20, layout.string],
  diagnostics: [28, layout.pointer],
  report: [32, layout.string],
  files: [40, layout.pointer],
  fileCount: [44, layout.u32],
  fingerprint: [48, layout.u64],
});

export const declaration = layout.struct(112, {
  id: [0, layout.id],
  owner: [8, layout.id],
  name: [16, layout.string],
  label: [24, layout.string],
  doc: [32, layout.string],
  file: [40, layout.string],
  line: [48, layout.u32],
  sort: [52, layout.i32],
  form: [56, layout.i32],
  type: [60, layout.i32],
  typeOf: [64, layout.id],
  value: [72, layout.f64],
  low: [80, layout.f64],
  high: [88, layout.f64],
  whole: [96, layout.bool],
  isAbstract: [97, layout.bool],
  isOptional: [98, layout.bool],
  isHidden: [99, layout.bool],
  lowerIsBetter: [100, layout.bool],
  indexed: [104, layout.id],
});

export const worldOptions = layout.struct(72, {
  size: [0, layout.u32],
  notices: [4, layout.u32],
  noticeCapacity: [8, layout.u32],
  seed: [16, layout.u64],
  statementBudget: [24, layout.u64],
  firingLimit: [32, layout.u64],
  reallocate: [40, layout.pointer],
  user: [44, layout.pointer],
  workBudget: [48, layout.u64],
  memoryLimit: [56, layout.u64],
  replica: [64, layout.bool],
});

export const modifier = layout.struct(48, {
  member: [0, layout.id],
  op: [8, layout.i32],
  amount: [16, layout.f64],
  label: [24, layout.string],
  layer: [32, layout.id],
  priority: [40, layout.i32],
});

export const instanceInfo = layout.struct(104, {
  effect: [0, layout.id],
  phase: [8, layout.id],
  bearer: [16, layout.id],
  source: [24, layout.id],
  elapsed: [32, layout.i64],
  remaining: [40, layout.i64],
  stacks: [48, layout.i32],
  active: [52, layout.bool],
  modifiers: [56, layout.pointer],
  modifierCount: [60, layout.u32],
  phaseRemaining: [64, layout.i64],
  maxStacks: [72, layout.i32],
  charges: [80, layout.i64],
  userData: [88, layout.u64],
  restsOnSecret: [96, layout.bool],
});

export const outcome = layout.struct(12, {
  args: [0, layout.pointer],
  count: [4, layout.u32],
  cancelled: [8, layout.bool],
});

export const notice = layout.struct(128, {
  kind: [0, layout.u32],
  reason: [4, layout.i32],
  id: [8, layout.id],
  time: [16, layout.i64],
  entity: [24, layout.id],
  instance: [32, layout.id],
  userData: [40, layout.u64],
  before: [48, layout.f64],
  after: [56, layout.f64],
  outcome: [64, layout.pointer],
  fault: [68, layout.pointer],
  asked: [72, layout.f64],
  cause: [80, layout.id],
  source: [88, layout.id],
  sourceUserData: [96, layout.u64],
  instanceUserData: [104, layout.u64],
  depth: [112, layout.i32],
  foretold: [116, layout.u32],
  request: [120, layout.u64],
});

export const range = layout.struct(16, {
  low: [0, layout.f64],
  high: [8, layout.f64],
});

export const line = layout.struct(208, {
  next: [0, layout.pointer],
  children: [4, layout.pointer],
  role: [8, layout.i32],
  op: [12, layout.i32],
  id: [16, layout.id],
  entity: [24, layout.id],
  instance: [32, layout.id],
  name: [40, layout.string],
  label: [48, layout.string],
  formula: [56, layout.string],
  condition: [64, layout.string],
  parameters: [72, layout.string],
  whyNot: [80, layout.string],
  shown: [88, layout.string],
  amount: [96, range],
  counted: [112, range],
  before: [128, range],
  after: [144, range],
  remaining: [160, layout.i64],
  stacks: [168, layout.i32],
  rank: [172, layout.i32],
  applied: [176, layout.bool],
  varies: [177, layout.bool],
  context: [180, layout.pointer],
  contextCount: [184, layout.u32],
  text: [188, layout.string],
  file: [196, layout.string],
  line: [204, layout.u32],
});

export const request = layout.struct(16, {
  action: [0, layout.id],
  args: [8, layout.pointer],
  count: [12, layout.u32],
});

export const toolsOptions = layout.struct(20, {
  size: [0, layout.u32],
  threads: [4, layout.u32],
  progress: [8, layout.pointer],
  user: [12, layout.pointer],
  files: [16, layout.pointer],
});

/** A bool is 0 or 1, and a struct is passed by its address. */
export interface Calls {
  _malloc(size: number): number;
  _free(block: number): undefined;
  _sw_version(): number;
  _sw_pack_dice(dice: number): number;
  _sw_unpack_dice(value: number, dice: number): number;
  _sw_to_ticks(units: number): bigint;
  _sw_rules_load(path: number, options: number): number;
  _sw_rules_parse(text: number, options: number): number;
  _sw_rules_retain(rules: number): number;
  _sw_rules_release(rules: number): undefined;
  _sw_rules_about(rules: number): number;
  _sw_find(rules: number, sort: number, owner: bigint, name: number): bigint;
  _sw_list(rules: number, sort: number, owner: bigint, ids: number, capacity: number): number;
  _sw_describe(rules: number, id: bigint): number;
  _sw_get_constant(rules: number, memberOrEffect: bigint, parameter: bigint, value: number): number;
  _sw_format(rules: number, id: bigint, value: number, text: number, capacity: number): number;
  _sw_world_new(rules: number, options: number): number;
  _sw_world_free(world: number): undefined;
  _sw_world_rules(world: number): number;
  _sw_error(world: number): number;
  _sw_world_entity(world: number): bigint;
  _sw_create(world: number, kindOrPreset: bigint, args: number, count: number, entity: number): number;
  _sw_destroy(world: number, entity: bigint): number;
  _sw_exists(world: number, handle: bigint): number;
  _sw_kind_of(world: number, entity: bigint): bigint;
  _sw_list_entities(world: number, kind: bigint, entities: number, capacity: number, count: number): number;
  _sw_set_user_data(world: number, handle: bigint, data: bigint): number;
  _sw_get_user_data(world: number, handle: bigint, data: number): number;
  _sw_get(world: number, handle: bigint, id: bigint, value: number): number;
  _sw_set(world: number, handle: bigint, id: bigint, value: number): number;
  _sw_get_many(world: number, entities: number, count: number, member: bigint, values: number): number;
  _sw_set_many(world: number, entities: number, count: number, member: bigint, values: number): number;
  _sw_get_with(world: number, entity: bigint, member: bigint, args: number, count: number, value: number): number;
  _sw_get_base(world: number, entity: bigint, member: bigint, value: number): number;
  _sw_get_bounds(world: number, entity: bigint, pool: bigint, low: number, high: number): number;
  _sw_list_linked(world: number, entity: bigint, link: bigint, entities: number, capacity: number, count: number): number;
  _sw_link(world: number, entity: bigint, link: bigint, other: bigint): number;
  _sw_unlink(world: number, entity: bigint, link: bigint, other: bigint): number;
  _sw_roll(world: number, entity: bigint, member: bigint, args: number, count: number, value: number): number;
  _sw_reseed(world: number, seed: bigint): number;
  _sw_apply(world: number, entity: bigint, effect: bigint, args: number, count: number, source: bigint, instance: number): number;
  _sw_add_modifiers(world: number, entity: bigint, modifiers: number, count: number, source: bigint, instance: number): number;
  _sw_remove(world: number, instance: bigint): number;
  _sw_remove_all(world: number, entity: bigint, family: bigint, source: bigint, removed: number): number;
  _sw_list_instances(world: number, entity: bigint, family: bigint, instances: number, capacity: number, count: number): number;
  _sw_inspect(world: number, instance: bigint, info: number): number;
  _sw_set_remaining(world: number, instance: bigint, remaining: bigint): number;
  _sw_emit(world: number, entity: bigint, event: bigint, args: number, count: number, outcome: number): number;
  _sw_roll_arguments(world: number, effect: bigint, args: number, count: number, seed: bigint, rolled: number): number;
  _sw_call(world: number, actionOrFunction: bigint, args: number, count: number, result: number): number;
  _sw_advance(world: number, ticks: bigint): number;
  _sw_now(world: number): bigint;
  _sw_begin_batch(world: number): number;
  _sw_end_batch(world: number): number;
  _sw_cancel_batch(world: number): number;
  _sw_begin_preview(world: number): number;
  _sw_ignore_requirements(world: number): number;
  _sw_end_preview(world: number): number;
  _sw_subscribe(world: number, memberOrEvent: bigint, wanted: number): number;
  _sw_watch(world: number, entity: bigint, member: bigint): number;
  _sw_unwatch(world: number, entity: bigint, member: bigint): number;
  _sw_poll(world: number): number;
  _sw_explain(world: number, entity: bigint, member: bigint, args: number, count: number, depth: number, explanation: number): number;
  _sw_tooltip(world: number, entityOrInstance: bigint, effect: bigint, args: number, count: number, source: bigint, tooltip: number): number;
  _sw_print(line: number, text: number, capacity: number): number;
  _sw_hash(world: number, hash: number): number;
  _sw_snapshot_new(world: number): number;
  _sw_snapshot_free(snapshot: number): undefined;
  _sw_snapshot_size(snapshot: number): number;
  _sw_take_snapshot(world: number, snapshot: number): number;
  _sw_restore(world: number, snapshot: number): number;
  _sw_save(world: number, bytes: number): number;
  _sw_save_entity(world: number, entity: bigint, bytes: number): number;
  _sw_load(world: number, bytes: number, flags: number): number;
  _sw_load_entity(world: number, bytes: number, flags: number, entity: number): number;
  _sw_reload(world: number, rules: number, flags: number): number;
  _sw_misfits(world: number, count: number): number;
  _sw_add_client(server: number, notices: number, client: number): number;
  _sw_remove_client(server: number, client: bigint): number;
  _sw_subscribe_client(server: number, client: bigint, memberOrEvent: bigint, wanted: number): number;
  _sw_show(server: number, client: bigint, entity: bigint, sight: number): number;
  _sw_share(server: number, member: bigint, audience: number): number;
  _sw_write_update(server: number, client: bigint, bytes: number): number;
  _sw_read_reply(server: number, client: bigint, bytes: number): number;
  _sw_next_request(server: number, client: bigint, request: number): number;
  _sw_answer(server: number, client: bigint, allowed: number, result: number): number;
  _sw_read_update(replica: number, bytes: number): number;
  _sw_write_reply(replica: number, bytes: number): number;
  _sw_ask(replica: number, action: bigint, args: number, count: number, predict: number, request: number): number;
  _sw_tools_call(request: number, options: number): number;
  _sw_tools_free(reply: number): undefined;
}
