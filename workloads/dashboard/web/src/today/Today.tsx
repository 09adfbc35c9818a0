import "./today.css";
import { ArrowDownUp, Plus } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { usePolled } from "../api/polled";
import { Agenda } from "../calendar/Agenda";
import { ListRemindersResponseSchema, type Reminder } from "../gen/nova/reminder/v1/reminder_pb";
import { glance } from "../house/screens";
import { days, useNow } from "../views/time";
import { readOnly } from "./change";
import { Editor } from "./Editor";
import { Files } from "./Files";
import { Problem } from "./fields";
import { Lists } from "./Lists";
import { Reminders } from "./Reminders";

/** For reminders too far off to change the glance, made by voice or on another screen. */
const POLL_MS = 5_000;

export function Today() {
  const now = useNow(60_000);
  const { value, problem, refresh } = usePolled(ListRemindersResponseSchema, "reminders?withDone=true", POLL_MS);
  const [sheet, setSheet] = useState<Reminder | "new" | "files">();
  // The glance changes as soon as one comes due.
  useEffect(refresh, [glance.value]);
  function close(): void {
    setSheet(undefined);
    refresh();
  }
  return (
    <>
      <header class="zone-header">
        <div class="titles">
          <h1>Today</h1>
          <span class="report">{days.value.format(now)}</span>
        </div>
        <div class="presets">
          <button
            type="button"
            class="button"
            aria-haspopup="dialog"
            disabled={readOnly()}
            onClick={() => setSheet("new")}
          >
            <Plus /> New reminder
          </button>
          <button type="button" class="button" aria-haspopup="dialog" onClick={() => setSheet("files")}>
            <ArrowDownUp /> Import and export
          </button>
        </div>
      </header>
      <Problem text={problem} />
      <div class="today">
        <div>{value && <Reminders reminders={value.reminders} now={now} onOpen={setSheet} onChanged={refresh} />}</div>
        <div>
          <Agenda />
        </div>
        <div>
          <Lists />
        </div>
      </div>
      {sheet === "files" ? (
        <Files onClose={close} />
      ) : (
        sheet && <Editor reminder={sheet === "new" ? undefined : sheet} onClose={close} />
      )}
    </>
  );
}
