import { ThumbsDown, ThumbsUp } from "lucide-preact";
import { Right } from "../gen/nova/access/v1/access_pb";
import { type Alert, Mark, Rung } from "../gen/nova/judgement/v1/model_pb";
import type { Action } from "../identity/asking";
import { may } from "../identity/rights";
import { markAlert } from "./alerts";

interface Props {
  readonly alert: Alert;
  readonly action: Action;
  onChange?(): void;
}

/** One tap says whether Nova was right. A question gets words, since "yes" could mean either. */
export function Marks({ alert, action, onChange }: Props) {
  if (!may(Right.CONTROL)) return null;
  const asks = alert.rung === Rung.ASK && !alert.endedAt;
  const marks = [
    { mark: Mark.RIGHT, Icon: ThumbsUp, title: asks ? "Good catch" : "Right" },
    { mark: Mark.WRONG, Icon: ThumbsDown, title: asks ? "It's fine" : "Wrong" },
  ];
  return (
    <>
      {marks.map(({ mark, Icon, title }) => (
        <button
          key={mark}
          type="button"
          class="button mark"
          aria-pressed={alert.mark === mark}
          onClick={() => action.run(() => markAlert(alert, mark).then(onChange))}
        >
          <Icon />
          {title}
        </button>
      ))}
    </>
  );
}
