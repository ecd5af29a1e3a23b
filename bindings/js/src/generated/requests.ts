// Generated from src/api/tools by `cmake --build build/release --target update_request_types`. Do not edit.
import type { Files } from "../tools.js";

export interface Requests {
  "packs": {
    "format"?: "text" | "json";
  };
  "list": {
    "pack": string;
    "text"?: string;
    "translation"?: string;
    "set"?: string | string[];
    "format"?: "text" | "json";
  };
  "new": {
    "folder": string;
    "from"?: string;
    "format"?: "text" | "json";
  };
  "import": {
    "sheets": string | string[];
    "into": string;
    "sheets-in"?: string;
    "format"?: "text" | "json";
  };
  "check": {
    "pack": string;
    "translation"?: string;
    "set"?: string | string[];
    "format"?: "text" | "json";
  };
  "test": {
    "pack": string | string[];
    "filter"?: string;
    "threads"?: number;
    "max-work"?: number;
    "max-call-work"?: number;
    "max-memory"?: number;
    "translation"?: string;
    "set"?: string | string[];
    "format"?: "text" | "json";
  };
  "eval": {
    "pack": string;
    "formula": string;
    "who"?: string;
    "let"?: string | string[];
    "do"?: string | string[];
    "after"?: string;
    "seed"?: number;
    "threads"?: number;
    "save"?: string | string[];
    "drop-misfits"?: boolean;
    "max-work"?: number;
    "max-call-work"?: number;
    "max-memory"?: number;
    "translation"?: string;
    "set"?: string | string[];
    "format"?: "text" | "json";
  };
  "show": {
    "pack": string;
    "who"?: string;
    "let"?: string | string[];
    "do"?: string | string[];
    "after"?: string;
    "seed"?: number;
    "save"?: string | string[];
    "drop-misfits"?: boolean;
    "max-work"?: number;
    "max-call-work"?: number;
    "max-memory"?: number;
    "translation"?: string;
    "set"?: string | string[];
    "format"?: "text" | "json";
  };
  "explain": {
    "pack": string;
    "who": string;
    "stat": string;
    "depth"?: number;
    "let"?: string | string[];
    "do"?: string | string[];
    "after"?: string;
    "seed"?: number;
    "save"?: string | string[];
    "drop-misfits"?: boolean;
    "max-work"?: number;
    "max-call-work"?: number;
    "max-memory"?: number;
    "translation"?: string;
    "set"?: string | string[];
    "format"?: "text" | "json";
  };
  "run": {
    "pack": string;
    "scenario": string;
    "who"?: string;
    "let"?: string | string[];
    "do"?: string | string[];
    "after"?: string;
    "seed"?: number;
    "save"?: string | string[];
    "drop-misfits"?: boolean;
    "max-work"?: number;
    "max-call-work"?: number;
    "max-memory"?: number;
    "translation"?: string;
    "set"?: string | string[];
    "format"?: "text" | "json";
  };
  "odds": {
    "pack": string;
    "formula": string;
    "who"?: string;
    "let"?: string | string[];
    "do"?: string | string[];
    "after"?: string;
    "trials"?: number;
    "max-states"?: number;
    "seed"?: number;
    "threads"?: number;
    "save"?: string | string[];
    "drop-misfits"?: boolean;
    "max-work"?: number;
    "max-call-work"?: number;
    "max-memory"?: number;
    "translation"?: string;
    "set"?: string | string[];
    "format"?: "text" | "csv" | "svg" | "json";
  };
  "table": {
    "pack": string;
    "who": string;
    "over": string | string[];
    "column": string | string[];
    "trials"?: number;
    "skip"?: number;
    "take"?: number;
    "let"?: string | string[];
    "do"?: string | string[];
    "after"?: string;
    "seed"?: number;
    "threads"?: number;
    "max-work"?: number;
    "max-call-work"?: number;
    "max-memory"?: number;
    "translation"?: string;
    "set"?: string | string[];
    "format"?: "text" | "csv" | "markdown" | "wiki" | "svg" | "json";
  };
  "diff": {
    "old": string;
    "new"?: string;
    "git"?: string;
    "fail-over"?: string;
    "accept"?: string | string[];
    "who"?: string;
    "over"?: string | string[];
    "column"?: string | string[];
    "let"?: string | string[];
    "do"?: string | string[];
    "after"?: string;
    "seed"?: number;
    "threads"?: number;
    "old-files"?: Files;
    "new-files"?: Files;
    "max-work"?: number;
    "max-call-work"?: number;
    "max-memory"?: number;
    "translation"?: string;
    "set"?: string | string[];
    "format"?: "text" | "csv" | "markdown" | "wiki" | "accept" | "json";
  };
  "history": {
    "pack": string;
    "translation"?: string;
    "set"?: string | string[];
    "format"?: "text" | "csv" | "markdown" | "wiki" | "json";
  };
  "docs": {
    "pack": string;
    "page"?: string;
    "out"?: string;
    "translation"?: string;
    "set"?: string | string[];
    "format"?: "markdown" | "wiki" | "text" | "csv" | "json";
  };
  "best": {
    "pack": string;
    "who": string;
    "maximize"?: string;
    "minimize"?: string;
    "choose"?: string;
    "require"?: string | string[];
    "spend"?: string;
    "at-most"?: number;
    "top"?: number;
    "limit"?: number;
    "let"?: string | string[];
    "do"?: string | string[];
    "after"?: string;
    "seed"?: number;
    "threads"?: number;
    "max-work"?: number;
    "max-call-work"?: number;
    "max-memory"?: number;
    "translation"?: string;
    "set"?: string | string[];
    "format"?: "text" | "json";
  };
  "upgrades": {
    "pack": string;
    "who": string;
    "maximize"?: string;
    "minimize"?: string;
    "choose"?: string;
    "require"?: string | string[];
    "spend"?: string;
    "top"?: number;
    "let"?: string | string[];
    "do"?: string | string[];
    "after"?: string;
    "seed"?: number;
    "threads"?: number;
    "max-work"?: number;
    "max-call-work"?: number;
    "max-memory"?: number;
    "translation"?: string;
    "set"?: string | string[];
    "format"?: "text" | "json";
  };
  "compare": {
    "first": string;
    "second": string;
    "format"?: "text" | "json";
  };
  "strings": {
    "pack": string;
    "format"?: "text" | "json";
  };
  "bundle": {
    "pack": string;
    "out": string;
    "format"?: "text" | "json";
  };
  "bindings": {
    "pack": string;
    "for": string;
    "namespace"?: string;
    "translation"?: string;
    "set"?: string | string[];
    "format"?: "text" | "json";
  };
}
