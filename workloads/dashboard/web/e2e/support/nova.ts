import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect } from "@playwright/test";

const binary = process.env.NOVA_BINARY || resolve(import.meta.dirname, "../../../../../bin/nova");

/** The built program, run as a user would. */
export class Nova {
  readonly data = mkdtempSync(join(tmpdir(), "nova-"));
  readonly manifests = join(this.data, "manifests");
  /** The page's address, without a final slash. */
  url = "";
  output = "";
  private process: ChildProcess | undefined;

  constructor(private readonly args: readonly string[]) {
    mkdirSync(this.manifests);
  }

  /** Writes one object, whose spec is YAML on one line or a value, or replaces it. */
  declare(kind: string, name: string, spec: string | object): void {
    const text = typeof spec === "string" ? spec : JSON.stringify(spec);
    const manifest = `apiVersion: nova.home.arpa/v1\nkind: ${kind}\nmetadata: {name: ${name}}\nspec: ${text}\n`;
    writeFileSync(join(this.manifests, `${kind}-${name}.yaml`), manifest);
  }

  /** Resolves once the house is connected. A second start keeps the address of the first. */
  async start(): Promise<void> {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    this.output = "";
    this.process = spawn(binary, ["up", "--data", this.data, "--listen", listen, ...this.args]);
    for (const stream of [this.process.stdout, this.process.stderr]) {
      stream?.on("data", (chunk) => {
        this.output += chunk;
      });
    }
    const opened = /Open (http:\/\/[^#\s]+?)\/?(#\S*)? /;
    await expect.poll(() => this.output, { intervals: [50] }).toMatch(opened);
    this.url = opened.exec(this.output)?.[1] ?? "";
    await expect.poll(async () => (await this.status()).link?.up, { intervals: [100] }).toBe(true);
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    if (this.process?.kill(signal)) await once(this.process, "exit");
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.data, { recursive: true });
  }

  /** Runs a command against this Nova, and returns what it printed. */
  async run(...args: string[]): Promise<string> {
    return (await promisify(execFile)(binary, [...args, "--data", this.data])).stdout;
  }

  /** `nova status` fails while a part is lost, and still prints. */
  async status(): Promise<{ link?: { up: boolean }; speechReady?: boolean }> {
    return JSON.parse(await this.run("status", "--json").catch((error) => error.stdout || "{}"));
  }

  async loginLink(...args: string[]): Promise<string> {
    return JSON.parse(await this.run("login-link", "--json", ...args)).url;
  }
}
