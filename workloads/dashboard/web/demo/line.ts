/** Each request or socket of the page has a MessagePort of its own. cmd/nova-demo/line.go is the other end. */
export type Call =
  | { kind: "request"; route: string; method: string; headers: [string, string][]; body: Uint8Array }
  | { kind: "socket"; route: string };

/** What comes back on the port. A request ends with a WebSocket's codes too. */
export type Answer =
  | { kind: "open"; status: number; headers: [string, string][] }
  | { kind: "data"; data: Uint8Array<ArrayBuffer> }
  | { kind: "end"; code: number; reason: string };

export const NORMAL_END = 1000;

/** What the worker says of itself. */
export type Progress =
  | { kind: "loading"; received: number; total: number }
  | { kind: "starting" }
  | { kind: "ready" }
  | { kind: "failed"; problem: string };

export interface Line {
  send(data: Uint8Array): void;
  /** Nothing more is heard after this. */
  hangUp(): void;
}

export type Dial = (call: Call, hear: (answer: Answer) => void) => Line;

export function dialler(worker: Worker): Dial {
  return (call, hear) => {
    const { port1: port, port2: far } = new MessageChannel();
    port.onmessage = ({ data: answer }: MessageEvent<Answer>) => {
      if (answer.kind === "end") port.close();
      hear(answer);
    };
    worker.postMessage(call, [far]);
    return {
      send: (data) => port.postMessage(data),
      hangUp() {
        port.onmessage = null;
        port.postMessage(null);
        port.close();
      },
    };
  };
}
