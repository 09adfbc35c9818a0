import type { DescMessage, MessageShape } from "@bufbuild/protobuf";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { usePolled } from "../api/polled";

export const POLL_MS = 5_000;

export function Problem({ text }: { text: string }) {
  return text ? (
    <p class="notice" role="alert">
      {text}
    </p>
  ) : null;
}

interface Props<Schema extends DescMessage> {
  readonly schema: Schema;
  readonly route: string;
  readonly token?: string;
  children(page: MessageShape<Schema>, refresh: () => void): ComponentChildren;
}

/** A list's first page, kept current, and each further one when it is asked for. */
export function Paged<Schema extends DescMessage>(props: Props<Schema>) {
  const query = new URLSearchParams({ pageSize: "20", pageToken: props.token ?? "" });
  const { value, problem, refresh } = usePolled(props.schema, `${props.route}?${query}`, POLL_MS);
  const [more, setMore] = useState(false);
  const next = value && "nextPageToken" in value ? String(value.nextPageToken) : "";
  return (
    <>
      <Problem text={problem} />
      {value && props.children(value, refresh)}
      {next && more && <Paged {...props} token={next} />}
      {next && !more && (
        <button type="button" class="button" onClick={() => setMore(true)}>
          Show more
        </button>
      )}
    </>
  );
}
