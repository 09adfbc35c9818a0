import { durationMs, timestampMs } from "@bufbuild/protobuf/wkt";
import { useState } from "preact/hooks";
import { explain, request } from "../api/http";
import type { Due } from "../gen/nova/panel/v1/panel_pb";
import { glance } from "../house/screens";
import { frozen } from "../house/store";
import { Icon } from "./Icon";
import { Sheet } from "./parts";
import { countdown, times, useNow } from "./time";

export function DueList() {
  return (
    <div class="due">
      {glance.value?.due.map((due) => (
        <DueChip key={due.id} due={due} />
      ))}
    </div>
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
