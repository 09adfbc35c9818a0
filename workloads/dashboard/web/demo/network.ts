import { type Dial, type Line, NORMAL_END } from "./line";

const BODILESS = [204, 205, 304];

/** Replaces fetch, EventSource and WebSocket, as far as the panel uses them, with calls to the worker. */
export function replaceNetwork(dial: Dial): void {
  const fetchFile = fetch.bind(globalThis);
  Object.assign(globalThis, {
    fetch(input: RequestInfo | URL, options?: RequestInit) {
      const request = new Request(input, options);
      // The signal of a Request stops following the caller's once the Request is collected.
      const signal = options?.signal ?? request.signal;
      return routeOf(request.url).startsWith("api/") ? fetchRoute(dial, request, signal) : fetchFile(request);
    },
    EventSource: eventSource(dial),
    WebSocket: webSocket(dial),
  });
}

/** An address as the dashboard would see it, without the folder that the demo is served from. */
function routeOf(address: string | URL): string {
  const { pathname, search } = new URL(address, location.href);
  const folder = new URL(".", location.href).pathname;
  return (pathname.startsWith(folder) ? pathname.slice(folder.length) : pathname) + search;
}

async function fetchRoute(dial: Dial, request: Request, signal: AbortSignal): Promise<Response> {
  const body = new Uint8Array(await request.arrayBuffer());
  signal.throwIfAborted();
  const headers: [string, string][] = [];
  request.headers.forEach((value, name) => void headers.push([name, value]));
  return new Promise((resolve, reject) => {
    let chunks: ReadableStreamDefaultController<Uint8Array>;
    const stream = new ReadableStream<Uint8Array>({
      start(controller) {
        chunks = controller;
      },
      cancel: () => line.hangUp(),
    });
    const fail = (reason: unknown) => {
      line.hangUp();
      chunks.error(reason);
      reject(reason);
    };
    const line = dial(
      { kind: "request", route: routeOf(request.url), method: request.method, headers, body },
      (answer) => {
        if (answer.kind === "open") resolve(new Response(BODILESS.includes(answer.status) ? null : stream, answer));
        else if (answer.kind === "data") chunks.enqueue(answer.data);
        else if (answer.code === NORMAL_END) chunks.close();
        else fail(new TypeError("Failed to fetch"));
      },
    );
    signal.addEventListener("abort", () => fail(signal.reason));
  });
}

/** It never reconnects by itself, which the panel does not rely on. */
function eventSource(dial: Dial) {
  return class extends EventTarget {
    private readonly line: Line;
    private readonly decoder = new TextDecoder();
    private unfinished = "";
    private closed = false;

    constructor(address: string | URL) {
      super();
      const call = { route: routeOf(address), method: "GET", headers: [], body: new Uint8Array() };
      this.line = dial({ kind: "request", ...call }, (answer) => {
        if (answer.kind === "data") return this.read(answer.data);
        const opened = answer.kind === "open" && answer.status === 200;
        if (!opened) this.close();
        this.dispatchEvent(new Event(opened ? "open" : "error"));
      });
    }

    close(): void {
      this.closed = true;
      this.line.hangUp();
    }

    private read(data: Uint8Array): void {
      const events = (this.unfinished + this.decoder.decode(data, { stream: true })).split("\n\n");
      this.unfinished = events.pop() ?? "";
      for (const event of events) {
        const field = (name: string) =>
          event.split("\n").flatMap((row) => (row.startsWith(`${name}: `) ? [row.slice(name.length + 2)] : []));
        if (this.closed) return;
        this.dispatchEvent(new MessageEvent(field("event")[0] ?? "message", { data: field("data").join("\n") }));
      }
    }
  };
}

/** It carries binary messages, which arrive as ArrayBuffers. */
function webSocket(dial: Dial) {
  return class Socket extends EventTarget {
    static readonly CONNECTING = 0;
    static readonly OPEN = 1;
    static readonly CLOSING = 2;
    static readonly CLOSED = 3;

    readyState: number = Socket.CONNECTING;
    readonly bufferedAmount = 0;
    onopen: ((event: Event) => void) | null = null;
    onmessage: ((event: MessageEvent) => void) | null = null;
    onclose: ((event: CloseEvent) => void) | null = null;
    private readonly line: Line;

    constructor(address: string | URL) {
      super();
      this.addEventListener("open", (event) => this.onopen?.(event));
      this.addEventListener("message", (event) => this.onmessage?.(event as MessageEvent));
      this.addEventListener("close", (event) => this.onclose?.(event as CloseEvent));
      this.line = dial({ kind: "socket", route: routeOf(address) }, (answer) => {
        if (answer.kind === "open") {
          this.readyState = Socket.OPEN;
          this.dispatchEvent(new Event("open"));
        } else if (answer.kind === "data") {
          this.dispatchEvent(new MessageEvent("message", { data: answer.data.buffer }));
        } else {
          this.close(answer.code, answer.reason);
        }
      });
    }

    send(data: Uint8Array): void {
      this.line.send(data);
    }

    close(code = NORMAL_END, reason = ""): void {
      if (this.readyState === Socket.CLOSED) return;
      this.readyState = Socket.CLOSED;
      this.line.hangUp();
      queueMicrotask(() => this.dispatchEvent(new CloseEvent("close", { code, reason })));
    }
  };
}
