import "./due.css";
import { durationMs, timestampMs } from "@bufbuild/protobuf/wkt";
import { AlarmClockPlus, Check } from "lucide-preact";
import { useState } from "preact/hooks";
import { explain, request } from "../api/http";
import type { Due } from "../gen/nova/panel/v1/panel_pb";
import { glance } from "../house/screens";
import { frozen } from "../house/store";
import { useReminderChange } from "../today/change";
import { Snoozes } from "../today/Snoozes";
import { Icon } from "./Icon";
import { Sheet } from "./parts";
import { href } from "./route";
import { countdown, days, times, useNow } from "./time";

export function DueList() {
  const all = glance.value?.due ?? [];
  // Those that are due come first. A narrow screen has room for one, which must tell of the others.
  const count = all.filter((due) => due.outstanding).length;
  const place = (index: number) => (count > 1 && index < count ? `${index + 1} of ${count}` : "");
  return (
    <div class="due">
      {all.map((due, index) =>
        due.reminder ? (
          <ReminderChip key={due.id} due={due} place={place(index)} />
        ) : (
          <DueChip key={due.id} due={due} />
        ),
      )}
    </div>
  );
}

/** Reminders shown before the rest are counted. */
const MAX_OUTSTANDING = 2;

/** The reminders that are due, for a screen that has no glance. */
export function Outstanding() {
  const all = glance.value?.due.filter((due) => due.outstanding) ?? [];
  if (all.length === 0) return null;
  return (
    <aside class="outstanding" aria-label="Reminders that are due">
      {all.slice(0, MAX_OUTSTANDING).map((due) => (
        <ReminderChip key={due.id} due={due} />
      ))}
      {all.length > MAX_OUTSTANDING && (
        <a class="button" href={href("today")}>
          See all
        </a>
      )}
    </aside>
  );
}

function ReminderChip({ due, place }: { due: Due; place?: string }) {
  const [open, setOpen] = useState(false);
  const { change, disabled, problem } = useReminderChange(due.id, due.outstanding, () => setOpen(false));
  const now = useNow(60_000);
  const at = due.at ? timestampMs(due.at) : now;
  const earlierDay = due.outstanding && days.value.format(at) !== days.value.format(now);
  const when = [place, earlierDay ? days.value.format(at) : times.value.format(at), due.zoneName]
    .filter(Boolean)
    .join(" · ");
  return (
    <>
      <div class="reminder-chip" data-outstanding={due.outstanding}>
        <button type="button" aria-haspopup="dialog" onClick={() => setOpen(true)}>
          <Icon name={due.icon} />
          <span class="titles">
            <strong>{due.title}</strong> <span role={problem ? "alert" : undefined}>{problem || when}</span>
          </span>
        </button>
        {due.outstanding && (
          <>
            <button
              type="button"
              class="round"
              aria-label={`Snooze ${due.title}`}
              title="Snooze"
              disabled={disabled}
              onClick={() => change("SNOOZE")}
            >
              <AlarmClockPlus />
            </button>
            <button
              type="button"
              class="round"
              aria-label={`Done: ${due.title}`}
              title="Done"
              disabled={disabled}
              onClick={() => change("COMPLETE")}
            >
              <Check />
            </button>
          </>
        )}
      </div>
      {open && (
        <Sheet title={due.title} subtitle={<span class="report">{when}</span>} onClose={() => setOpen(false)}>
          <button type="button" class="button primary" disabled={disabled} onClick={() => change("COMPLETE")}>
            <Check /> Done
          </button>
          <Snoozes disabled={disabled} onSnooze={(minutes) => change("SNOOZE", minutes)} />
          {problem && <p role="alert">{problem}</p>}
        </Sheet>
      )}
    </>
  );
}

function DueChip({ due }: { due: Due }) {
  const [open, setOpen] = useState(false);
  const [problem, setProblem] = useState("");
  const now = useNow(due.countsDown && due.at ? 1_000 : 60_000);
  const at = due.at ? timestampMs(due.at) : now + (due.pausedWith ? durationMs(due.pausedWith) : 0);
  const when = due.countsDown ? countdown(at - now) : times.value.format(at);
  const what = [due.title, due.at ? due.zoneName : "paused"].filter(Boolean).join(" · ");
  const cancel = () => request("due/cancel", { id: due.id }).catch((error: unknown) => setProblem(explain(error)));
  return (
    <>
      <button type="button" class="chip" aria-haspopup="dialog" onClick={() => setOpen(true)}>
        <Icon name={due.icon} />
        <span class="titles">
          <strong>{when}</strong> <span>{what}</span>
        </span>
      </button>
      {open && (
        <Sheet title={what} subtitle={<span class="report">{when}</span>} onClose={() => setOpen(false)}>
          <button type="button" class="button" disabled={frozen.value} onClick={cancel}>
            Cancel it
          </button>
          {problem && <p role="alert">{problem}</p>}
        </Sheet>
      )}
    </>
  );
}
