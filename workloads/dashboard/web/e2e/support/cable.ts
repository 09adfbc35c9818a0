import { once } from "node:events";
import { createServer, request, type ServerResponse } from "node:http";
import { type AddressInfo, connect, type Socket } from "node:net";

/** The network in front of a server, with a plug to pull. */
export class Cable {
  url = "";
  /** How many event streams have begun. */
  streams = 0;
  private pulled = false;
  private events: ServerResponse | undefined;
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer();

  static async to(target: string): Promise<Cable> {
    const cable = new Cable(new URL(target));
    await cable.open();
    return cable;
  }

  private constructor({ hostname, port }: URL) {
    this.server.on("connection", (socket) => {
      this.sockets.add(socket.on("close", () => this.sockets.delete(socket)));
    });
    this.server.on("request", (incoming, outgoing) => {
      if (this.pulled) return;
      const headers = { ...incoming.headers, "accept-encoding": "identity" };
      const upstream = request({ hostname, port, path: incoming.url, method: incoming.method, headers }, (answer) => {
        outgoing.writeHead(answer.statusCode ?? 502, answer.headers);
        answer
          .on("data", (chunk) => this.pulled || outgoing.write(chunk))
          .on("end", () => this.pulled || outgoing.end());
        if (answer.headers["content-type"] !== "text/event-stream") return;
        this.events = outgoing;
        this.streams++;
      });
      incoming.pipe(upstream.on("error", () => outgoing.destroy()));
      outgoing.on("close", () => upstream.destroy());
    });
    this.server.on("upgrade", ({ url, headers }, socket) => {
      const upstream = connect(Number(port), hostname);
      const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
      upstream.write(`GET ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
      for (const [from, to] of [
        [socket, upstream],
        [upstream, socket],
      ] as const) {
        from.on("data", (chunk) => this.pulled || to.write(chunk));
        from.on("error", () => to.destroy()).on("close", () => to.destroy());
      }
    });
  }

  /** After a close, it keeps its address. */
  async open(): Promise<void> {
    await once(this.server.listen(this.url ? Number(new URL(this.url).port) : 0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Nothing passes and nothing closes, as when Wi-Fi drops. */
  pull(): void {
    this.pulled = true;
  }

  /** Connections from before are dead, and new ones work. */
  plugIn(): void {
    this.pulled = false;
    for (const socket of this.sockets) socket.destroy();
  }

  /** Adds events to the open stream, as though Nova had sent them. */
  inject(name: string, messages: readonly object[]): void {
    this.events?.write(messages.map((data) => `event: ${name}\ndata: ${JSON.stringify(data)}\n\n`).join(""));
  }

  close(): void {
    this.server.close();
    this.plugIn();
  }
}
