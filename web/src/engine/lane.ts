import type { Tools } from "statwright";
import wasmUrl from "statwright/statwright.wasm?url";
import type { FromWorker, ToWorker } from "./worker";

export interface CallOptions {
  /** Gives up the reply. */
  signal?: AbortSignal;
  /** Asks the engine to stop early, and to reply with what it has. */
  stop?: AbortSignal;
  onProgress?: (progress: Tools.Progress) => void;
}

interface Job {
  request: ToWorker["request"];
  lifeline?: string;
  onProgress?: CallOptions["onProgress"];
  resolve: (reply: unknown) => void;
  reject: (reason: unknown) => void;
}

/** A cancelled job gets this long to end by itself, which spares its worker and the rules loaded there. */
const graceMs = 250;

let compiled: Promise<WebAssembly.Module> | undefined;

// Not compileStreaming, which fails on a static host that does not know the file's type.
async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(wasmUrl);
  if (!response.ok) throw new Error(`The engine could not be downloaded (HTTP ${response.status}).`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** One engine in one worker, answering requests in turn. */
export class Lane {
  private worker?: Worker;
  private running?: Job;
  private waiting: Job[] = [];

  async call(request: Job["request"], { signal, stop, onProgress }: CallOptions): Promise<unknown> {
    const module = await (compiled ??= compile());
    signal?.throwIfAborted();
    // A busy worker reads no messages, and shared memory needs headers that a static host does not send. But the worker
    // can see whether an object URL has been revoked.
    const lifeline = stop && URL.createObjectURL(new Blob());
    const cut = () => lifeline && URL.revokeObjectURL(lifeline);
    stop?.addEventListener("abort", cut, { once: true });
    if (stop?.aborted) cut();
    return new Promise((resolve, reject) => {
      const job: Job = { request, lifeline, onProgress, resolve, reject };
      signal?.addEventListener("abort", () => this.cancel(job, module, signal.reason), { once: true });
      this.waiting.push(job);
      this.startNext(module);
    }).finally(cut);
  }

  private startNext(module: WebAssembly.Module): void {
    if (this.running) return;
    this.running = this.waiting.shift();
    if (!this.running) return;
    this.worker ??= this.spawn(module);
    const { request, lifeline } = this.running;
    this.worker.postMessage({ module, request, lifeline } satisfies ToWorker);
  }

  private spawn(module: WebAssembly.Module): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const crash = (reason: string) => {
      this.running?.reject(new Error(`The engine stopped: ${reason}`));
      this.restart(module);
    };
    worker.onerror = (event) => crash(event.message || "its worker could not be loaded");
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if ("progress" in data) return this.running?.onProgress?.(data.progress);
      if ("crash" in data) return crash(data.crash);
      this.running?.resolve(data.reply);
      this.running = undefined;
      this.startNext(module);
    };
    return worker;
  }

  private cancel(job: Job, module: WebAssembly.Module, reason: unknown): void {
    job.reject(reason);
    job.onProgress = undefined;
    this.waiting = this.waiting.filter((other) => other !== job);
    if (this.running === job) setTimeout(() => this.running === job && this.restart(module), graceMs);
  }

  private restart(module: WebAssembly.Module): void {
    if (this.worker) this.worker.onmessage = this.worker.onerror = null;
    this.worker?.terminate();
    this.worker = this.running = undefined;
    this.startNext(module);
  }
}
