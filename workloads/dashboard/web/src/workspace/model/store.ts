import { batch, computed, signal } from "@preact/signals";
import { decode, explain, request } from "../../api/http";
import { GetHouseResponseSchema } from "../../gen/nova/house/v1/house_pb";
import type { Device } from "../../gen/nova/house/v1/model_pb";
import type { Problem } from "../../gen/nova/resources/v1/resources_pb";
import {
  type Doubt,
  type GetMachinesResponse,
  GetMachinesResponseSchema,
  ListDoubtsResponseSchema,
  ListResourcesResponseSchema,
  ListSchemasResponseSchema,
  type Resource,
} from "../../gen/nova/workspace/v1/workspace_pb";
import type { Schema } from "./schema";

/** By key. Undefined until Nova has first answered. */
export const resources = signal<ReadonlyMap<string, Resource> | undefined>(undefined);
export const schemas = signal<Readonly<Record<string, Schema>>>({});
export const refused = signal<readonly Problem[]>([]);
export const doubts = signal<readonly Doubt[]>([]);
/** Every device as it was last read. The panel's own store holds only those that panels draw. */
export const devices = signal<ReadonlyMap<string, Device>>(new Map());
export const machines = signal<GetMachinesResponse | undefined>(undefined);
/** Why the last reading failed; empty after one that worked. */
export const unread = signal("");
export const machinesUnread = signal("");

export const kinds = computed(() => Object.keys(schemas.value).sort());

export function keyOf({ kind, name }: { kind: string; name: string }): string {
  return `${kind}/${name}`;
}

let readings = 0;
let shown = 0;

/** Reads everything again, and resolves to whether that worked. What is being edited stays as it is. */
export async function refresh(): Promise<boolean> {
  const reading = ++readings;
  try {
    const [listed, described, doubted, house] = await Promise.all([
      request("resources").then((json) => decode(ListResourcesResponseSchema, json)),
      request("schemas").then((json) => decode(ListSchemasResponseSchema, json)),
      request("doubts").then((json) => decode(ListDoubtsResponseSchema, json)),
      readDevices(),
    ]);
    // A slow answer from before a save must not undo a quick one from after it.
    if (reading < shown) return true;
    shown = reading;
    batch(() => {
      resources.value = new Map(listed.resources.map((it) => [keyOf(it), it]));
      refused.value = listed.problems;
      schemas.value = described.specs as Record<string, Schema>;
      doubts.value = doubted.doubts;
      devices.value = house;
      unread.value = "";
    });
    return true;
  } catch (error) {
    unread.value = explain(error);
    return false;
  }
}

/** Reads only the objects and their verdicts, for a screen that follows a status. */
export async function refreshResources(): Promise<void> {
  const reading = ++readings;
  try {
    const listed = decode(ListResourcesResponseSchema, await request("resources"));
    if (reading < shown) return;
    shown = reading;
    resources.value = new Map(listed.resources.map((it) => [keyOf(it), it]));
    unread.value = "";
  } catch (error) {
    unread.value = explain(error);
  }
}

export async function readDevices(): Promise<ReadonlyMap<string, Device>> {
  const house = decode(GetHouseResponseSchema, await request("house"));
  return new Map(house.devices.map((it) => [it.id, it]));
}

export async function refreshMachines(): Promise<void> {
  try {
    machines.value = decode(GetMachinesResponseSchema, await request("machines"));
    machinesUnread.value = "";
  } catch (error) {
    machinesUnread.value = explain(error);
  }
}

export function forgetResources(): void {
  batch(() => {
    resources.value = undefined;
    machines.value = undefined;
    unread.value = "";
  });
}
