import type { JsonValue } from "@bufbuild/protobuf";
import { decode, request } from "../api/http";
import { BorrowResponseSchema, GiveBackResponseSchema } from "../gen/nova/identity/v1/identity_pb";
import { me } from "./rights";

export async function unlockPanel(proof: JsonValue): Promise<void> {
  me.value = decode(BorrowResponseSchema, await request("panel/unlock", proof)).session;
}

export async function lockPanel(): Promise<void> {
  me.value = decode(GiveBackResponseSchema, await request("panel/lock", {})).session;
}
