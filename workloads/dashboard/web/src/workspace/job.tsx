import { Check, CircleAlert } from "lucide-preact";
import { useState } from "preact/hooks";
import { explain } from "../api/http";
import { Right } from "../gen/nova/access/v1/access_pb";
import { ensure } from "../identity/rights";
import { Note } from "./parts";

/** Runs one job at a time, and keeps what it has to say. */
export function useJob() {
  const [state, setState] = useState({ busy: false, text: "", failed: false });
  const run = async (job: () => Promise<{ text: string; failed?: boolean } | undefined>) => {
    if (state.busy || !(await ensure(Right.CONFIGURE))) return;
    setState({ busy: true, text: "", failed: false });
    const ended = await job().catch((error) => ({ text: explain(error), failed: true }));
    setState({ busy: false, text: "", failed: false, ...ended });
  };
  const report = (
    <div role="status">
      {state.text && (
        <Note icon={state.failed ? CircleAlert : Check} urgent={state.failed}>
          {state.text}
        </Note>
      )}
    </div>
  );
  return { run, report, busy: state.busy };
}
