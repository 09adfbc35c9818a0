import "./alerts.css";
import type { FunctionComponent } from "preact";
import { Right } from "../gen/nova/access/v1/access_pb";
import { ListAlertsResponseSchema } from "../gen/nova/judgement/v1/judgement_pb";
import { ensure, may, withinReach } from "../identity/rights";
import { go, route } from "../views/route";
import { AlertCard } from "./AlertCard";
import { Paged } from "./Paged";
import { Reviews } from "./Reviews";
import { Rules } from "./Rules";
import { Sources } from "./Sources";
import { Summary } from "./Summary";

interface Part {
  readonly id: string;
  readonly title: string;
  readonly View: FunctionComponent;
  readonly needs: Right;
}

const PARTS: readonly Part[] = [
  { id: "", title: "Summary", View: Summary, needs: Right.VIEW },
  { id: "history", title: "History", View: History, needs: Right.VIEW },
  { id: "sources", title: "Sensors", View: Sources, needs: Right.VIEW },
  { id: "reviews", title: "Reviews", View: Reviews, needs: Right.ACTIVITY },
  { id: "rules", title: "Rules", View: Rules, needs: Right.ACTIVITY },
];

export function Alerts() {
  const shown = PARTS.find(({ id, needs }) => id === route.value[1] && may(needs));
  const View = shown?.View ?? Summary;
  return (
    <div class="alerts">
      <header class="zone-header">
        <div class="titles">
          <h1>Alerts</h1>
        </div>
        <fieldset class="segments" aria-label="Parts">
          {PARTS.filter(({ needs }) => withinReach(needs)).map(({ id, title, needs }) => (
            <button
              key={id}
              type="button"
              aria-pressed={id === (shown?.id ?? "")}
              onClick={() => ensure(needs).then((held) => held && go("alerts", id))}
            >
              {title}
            </button>
          ))}
        </fieldset>
      </header>
      <View />
    </div>
  );
}

function History() {
  return (
    <Paged schema={ListAlertsResponseSchema} route="alerts">
      {({ alerts }, refresh) =>
        alerts.length === 0 ? (
          <p class="empty">Nova has noticed nothing yet.</p>
        ) : (
          alerts.map((alert) => <AlertCard key={alert.id} alert={alert} onChange={refresh} />)
        )
      }
    </Paged>
  );
}
