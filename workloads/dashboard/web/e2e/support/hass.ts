import { readFileSync } from "node:fs";

/** The real Home Assistant that `make e2e LABEL=panel` starts. */
export class Hass {
  readonly url = process.env.NOVA_HASS_URL ?? "";
  readonly tokenFile = process.env.NOVA_HASS_TOKEN_FILE ?? "";

  constructor() {
    if (!this.url || !this.tokenFile) {
      throw new Error("run `make e2e LABEL=panel`, or set NOVA_HASS_URL and NOVA_HASS_TOKEN_FILE");
    }
  }

  async state(entity: string): Promise<{ state: string; attributes: Record<string, unknown> }> {
    return (await this.send("GET", `states/${entity}`)).json();
  }

  /** Makes or changes an entity that belongs to no integration. */
  async setState(entity: string, state: string, attributes: object = {}): Promise<void> {
    await this.send("POST", `states/${entity}`, { state, attributes });
  }

  async remove(entity: string): Promise<void> {
    await this.send("DELETE", `states/${entity}`);
  }

  async call(service: string, entity: string, data: object = {}): Promise<void> {
    await this.send("POST", `services/${service.replace(".", "/")}`, { entity_id: entity, ...data });
  }

  private async send(method: string, path: string, body?: object): Promise<Response> {
    const headers = { Authorization: `Bearer ${readFileSync(this.tokenFile, "utf8").trim()}` };
    const response = await fetch(`${this.url}/api/${path}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`Home Assistant answered ${method} ${path} with ${response.status}`);
    return response;
  }
}
