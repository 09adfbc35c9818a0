/** Runs cmd/nova-demo. hack/demo puts Go's own wasm_exec.js before this, and fills in the constants. */
import { newDisk } from "./files";
import type { Call, Progress } from "./line";

declare const PROGRAM_FILE: string;
declare const PROGRAM_BYTES: number;
declare const fs: object;
declare class Go {
  env: Record<string, string>;
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}

type Answerer = (call: Call, port: MessagePort | undefined) => void;

const report = (progress: Progress) => postMessage(progress);

const decoder = new TextDecoder();
let unfinished = "";

/** The runtime prints a line in pieces. */
function print(bytes: Uint8Array): void {
  const lines = (unfinished + decoder.decode(bytes, { stream: true })).split("\n");
  unfinished = lines.pop() ?? "";
  for (const line of lines) {
    console.log(line);
    // Go cannot be relied on to return after a panic, so its last words are the report.
    const fatal = /^(?:panic|fatal error): (.*)/.exec(line)?.[1];
    if (fatal) report({ kind: "failed", problem: fatal });
  }
}

async function download(): Promise<Response> {
  const response = await fetch(PROGRAM_FILE);
  if (!response.ok || !response.body) throw new Error(`the host answered ${response.status} for ${PROGRAM_FILE}`);
  let received = 0;
  const counter = new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
    transform(chunk, next) {
      received += chunk.length;
      report({ kind: "loading", received, total: PROGRAM_BYTES });
      next.enqueue(chunk);
    },
  });
  const program = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(program, { headers: { "Content-Type": "application/wasm" } });
}

async function run(onNovaReady: (answer: Answerer) => void): Promise<void> {
  const go = new Go();
  // Collecting garbage less often shortens the start.
  go.env = { TZ: Intl.DateTimeFormat().resolvedOptions().timeZone, GOGC: "300" };
  const { instance } = await WebAssembly.instantiateStreaming(download(), go.importObject);
  report({ kind: "starting" });
  // Without fetch, Go has only its own loopback: an address typed into the workspace reaches nothing.
  Object.assign(globalThis, { fetch: undefined, fs: { ...fs, ...newDisk(print) }, onNovaReady });
  await go.run(instance);
}

const answerer = new Promise<Answerer>((resolve) => {
  run(resolve).catch((error: Error) => report({ kind: "failed", problem: error.message }));
});
void answerer.then(() => report({ kind: "ready" }));

// Calls that come before Nova is ready wait here.
self.onmessage = async ({ data, ports }: MessageEvent<Call>) => (await answerer)(data, ports[0]);
