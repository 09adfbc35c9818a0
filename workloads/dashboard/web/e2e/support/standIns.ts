import { once } from "node:events";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect } from "@playwright/test";
import type { Nova } from "./nova";

/** A server on loopback, in place of something outside Nova. */
class StandIn {
  protected readonly server = createServer();

  async listen(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  [Symbol.dispose](): void {
    this.server.close();
    this.server.closeAllConnections();
  }

  protected handle(listener: RequestListener): void {
    this.server.on("request", listener);
  }
}

/** An OpenAI-compatible server, which writes what the test gives it, when it does. */
export class LanguageModel extends StandIn {
  private readonly waiting: ServerResponse[] = [];
  private asked = false;

  constructor() {
    super();
    this.handle((request, response) => {
      this.asked = true;
      if (request.url !== "/v1/chat/completions") return void response.end('{"data":[{"id":"stand-in"}]}');
      response.writeHead(200, { "Content-Type": "text/event-stream" }).flushHeaders();
      this.waiting.push(response);
    });
  }

  async serve(nova: Nova): Promise<void> {
    const external = { protocol: "openai", address: `http://${await this.listen()}/v1`, model: "stand-in" };
    nova.declare("InferenceEngine", "language", { role: "language", external });
    await expect.poll(() => this.asked).toBe(true);
  }

  /** Waits for a request, and gives the function that writes the next piece of its answer. */
  async next(): Promise<(content: string) => void> {
    await expect.poll(() => this.waiting.length, { intervals: [20] }).toBeGreaterThan(0);
    const response = this.waiting.shift();
    return (content) => void response?.write(`data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`);
  }
}

/** A strip that keeps what it is told, as WLED does. */
export class Strip extends StandIn {
  state: { on?: boolean; bri?: number; seg?: { fx: number } } = {};

  constructor() {
    super();
    this.handle(async (request, response) => {
      if (`${request.method} ${request.url}` !== "POST /json/state") return void response.writeHead(404).end();
      Object.assign(this.state, await json(request));
      response.end(JSON.stringify(this.state));
    });
  }
}
