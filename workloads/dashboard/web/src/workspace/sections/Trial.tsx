import { BellRing, RefreshCw, Send } from "lucide-preact";
import { decode, request, sentence } from "../../api/http";
import { TestChannelResponseSchema } from "../../gen/nova/channel/v1/channel_pb";
import { CheckMonitorResponseSchema } from "../../gen/nova/monitor/v1/monitor_pb";
import { useJob } from "../job";
import { type Entry, titleOf } from "../model/entries";
import { count } from "../model/wording";

const SHOWN = 3;

function Remark({ entry }: { entry: Entry }) {
  const verdict = entry.resource?.verdict;
  return verdict?.ready && verdict.message ? <p class="small">{sentence(verdict.message)}</p> : null;
}

export function ChannelTrial({ entry }: { entry: Entry }) {
  const { run, report, busy } = useJob();
  const send = (urgent: boolean) =>
    run(async () => {
      const { attempts } = decode(
        TestChannelResponseSchema,
        await request("channels/test", { name: entry.name, urgent }),
      );
      const lines = attempts.map(({ person, problem }) => {
        const title = titleOf("Person", person);
        const name = title === "owner" ? "the owner" : title;
        return sentence(problem ? `not sent to ${name}: ${problem}` : `sent to ${name}`);
      });
      return { text: lines.join(" "), failed: attempts.some((it) => it.problem) };
    });
  return (
    <section class="ws-card ws-padded" aria-label="Try it">
      <h2>Try it</h2>
      <p class="small">It goes to everyone who is saved here. An alarm can sound on a silenced phone.</p>
      <button type="button" class="button" aria-busy={busy} onClick={() => send(false)}>
        <Send /> Send a test message
      </button>
      <button type="button" class="ws-link" onClick={() => send(true)}>
        <BellRing /> Send a test alarm
      </button>
      {report}
      <Remark entry={entry} />
    </section>
  );
}

export function MonitorTrial({ entry }: { entry: Entry }) {
  const { run, report, busy } = useJob();
  const check = () =>
    run(async () => {
      const read = decode(CheckMonitorResponseSchema, await request("monitors/check", { name: entry.name }));
      if (read.problem) return { text: sentence(read.problem), failed: true };
      if (read.change) return { text: `It has changed. ${read.change.replaceAll(/\n+/g, " · ")}` };
      const texts = read.findings.slice(0, SHOWN).map((it) => `“${it.text}”`);
      if (read.findings.length > SHOWN) texts.push(`and ${count(read.findings.length - SHOWN, "other")}`);
      return { text: `Nothing new. It shows ${texts.join(", ") || "nothing that matches"}.` };
    });
  return (
    <section class="ws-card ws-padded" aria-label="Try it">
      <h2>Try it</h2>
      <button type="button" class="button" aria-busy={busy} onClick={check}>
        <RefreshCw /> Read it now
      </button>
      {report}
      <Remark entry={entry} />
    </section>
  );
}
