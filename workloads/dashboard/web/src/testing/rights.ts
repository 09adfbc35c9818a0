import { create } from "@bufbuild/protobuf";
import type { Right } from "../gen/nova/access/v1/access_pb";
import { SessionSchema } from "../gen/nova/identity/v1/identity_pb";
import { me } from "../identity/rights";

/** Gives the page's session these rights. It stays a panel's if it was one. */
export function holds(...rights: Right[]): void {
  me.value = create(SessionSchema, { rights, panel: me.value?.panel ?? "" });
}
