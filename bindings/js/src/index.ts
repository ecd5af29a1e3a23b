export * as bindings from "./bindings.js";
export { loadEngine, type Engine, type OnProgress, type RulesOptions } from "./engine.js";
export { Entity, Instance, type InstanceInfo } from "./entity.js";
export { StatwrightError, type Diagnostic, type Refusal, type Status } from "./error.js";
export type { WasmSource } from "./native.js";
export type { Declaration, Rules, Sort } from "./rules.js";
export type * as Tools from "./tools.js";
export type { Args, Dice, Line, Modifier, Notice, NoticeKind, Operator, Outcome, Range, Value } from "./values.js";
export type { LoadOptions, PreviewOptions, Snapshot, World, WorldOptions } from "./world.js";
