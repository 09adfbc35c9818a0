import type { JsonObject } from "@bufbuild/protobuf";
import { request } from "../api/http";
import { useAction } from "../identity/asking";
import { Outcome } from "../identity/forms";

export function Lines({ title, lines }: { title: string; lines: readonly string[] }) {
  if (lines.length === 0) return null;
  return (
    <section class="lines" aria-label={title}>
      <h3>{title}</h3>
      <ul>
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </section>
  );
}

interface ChoicesProps {
  readonly choices: readonly { title: string; route: string; body: JsonObject }[];
  onChange(): void;
}

/** Buttons that each post one request. */
export function Choices({ choices, onChange }: ChoicesProps) {
  const action = useAction();
  return (
    <div class="choices">
      {choices.map(({ title, route, body }) => (
        <button
          key={title}
          type="button"
          class="button"
          onClick={() => action.run(() => request(route, body).finally(onChange))}
        >
          {title}
        </button>
      ))}
      {action.outcome.failed && <Outcome {...action.outcome} />}
    </div>
  );
}
