import { useState } from "preact/hooks";
import { decode, request } from "../api/http";
import { Right } from "../gen/nova/access/v1/access_pb";
import { CreateTokenResponseSchema } from "../gen/nova/identity/v1/account_pb";
import { useAction } from "./asking";
import { Field, Form, Once } from "./forms";
import { me } from "./rights";
import { RIGHTS } from "./words";

const DAY_MS = 86_400_000;

export function NewToken({ onChange }: { onChange(): Promise<void> }) {
  const action = useAction();
  const [token, setToken] = useState("");
  async function create(value: (name: string) => string, fields: FormData): Promise<void> {
    const days = Number(value("days"));
    const answer = await request("tokens", {
      name: value("name"),
      rights: fields.getAll("right").map(Number),
      expiresAt: days ? new Date(Date.now() + days * DAY_MS).toISOString() : null,
    });
    setToken(decode(CreateTokenResponseSchema, answer).token);
    await onChange();
  }
  if (token) {
    return (
      <>
        <Once label="New token" secret={token}>
          Copy it now: it is not shown again. Send it as <code>Authorization: Bearer …</code>
        </Once>
        <button type="button" class="button" onClick={() => setToken("")}>
          Done
        </button>
      </>
    );
  }
  return (
    <Form action={action} submit="Make a token" onSubmit={create}>
      <Field label="What it is for" name="name" placeholder="Phone shortcuts" maxLength={64} autocomplete="off" />
      <fieldset aria-label="What it may do">
        {me.value?.rights.map((right) => (
          <label key={right} class="id-choice">
            <input type="checkbox" name="right" value={right} defaultChecked={right <= Right.CONTROL} />
            {RIGHTS[right]}
          </label>
        ))}
      </fieldset>
      <label class="id-field">
        It lasts
        <select name="days">
          <option value="365">A year</option>
          <option value="30">30 days</option>
          <option value="1">A day</option>
          <option value="0">Until it is revoked</option>
        </select>
      </label>
    </Form>
  );
}
