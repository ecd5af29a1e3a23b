import { loadEngine, type Engine, type Tools } from "statwright";

export interface ToWorker {
  module: WebAssembly.Module;
  request: Tools.Request<Tools.Command>;
  /** An object URL that the page revokes to ask for an early stop. */
  lifeline?: string;
}

export type FromWorker = { reply: unknown } | { progress: Tools.Progress } | { crash: string };

const reportEveryMs = 100;

let engine: Promise<Engine> | undefined;

const post = (message: FromWorker) => postMessage(message);

function holds(lifeline: string): boolean {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", lifeline, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}

async function answer({ module, request, lifeline }: ToWorker): Promise<void> {
  let reportedAt = performance.now();
  let goOn = true;
  const reply = (await (engine ??= loadEngine(module))).tools(request, (progress) => {
    if (goOn && performance.now() - reportedAt >= reportEveryMs) {
      post({ progress });
      goOn = lifeline === undefined || holds(lifeline);
      reportedAt = performance.now();
    }
    return goOn;
  });
  post({ reply });
}

onmessage = ({ data }: MessageEvent<ToWorker>) => {
  answer(data).catch((error: unknown) => post({ crash: String(error) }));
};
