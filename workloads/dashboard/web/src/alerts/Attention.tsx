import "./attention.css";
import { Siren, Sunrise, TriangleAlert, X } from "lucide-preact";
import { Right } from "../gen/nova/access/v1/access_pb";
import { type Alert, Stakes } from "../gen/nova/judgement/v1/model_pb";
import { useAction } from "../identity/asking";
import { may } from "../identity/rights";
import { href, route } from "../views/route";
import { board, dismissAlert } from "./alerts";
import { Marks } from "./Marks";

/** The gravest alert, or else the morning's bottom line, as one line among the notices. */
export function Attention({ atHome }: { atHome: boolean }) {
  const [gravest, ...others] = board.value?.alerts ?? [];
  if (board.value?.testing) {
    return (
      <p class="notice" data-urgent="true">
        <Siren /> This is a test of the alarm.
      </p>
    );
  }
  if (route.value[0] === "alerts") return null;
  if (gravest) return <Line key={gravest.id} alert={gravest} more={others.length} />;
  if (!atHome || !board.value?.morning) return null;
  return (
    <a class="notice" href={href("alerts")}>
      <Sunrise />
      <span>
        <strong>This morning.</strong> {board.value.morning}
      </span>
    </a>
  );
}

function Line({ alert, more }: { alert: Alert; more: number }) {
  const action = useAction();
  return (
    <aside class="notice attention" aria-label="Alert" data-urgent={alert.stakes >= Stakes.MEDIUM}>
      <a href={href("alerts")}>
        <TriangleAlert />
        <span>
          <strong>{alert.text}</strong> {action.outcome.text || (more > 0 ? `And ${more} more.` : alert.advice)}
        </span>
      </a>
      <Marks alert={alert} action={action} />
      {may(Right.CONTROL) && alert.stakes !== Stakes.LIFE && (
        <button
          type="button"
          class="round quiet"
          aria-label="Dismiss"
          onClick={() => action.run(() => dismissAlert(alert))}
        >
          <X />
        </button>
      )}
    </aside>
  );
}
