import { Ban, Check, CircleAlert, Clock, Hand, Hourglass, type LucideIcon } from "lucide-preact";
import { CallState, Priority, State } from "../gen/nova/task/v1/task_pb";

export const POLL_MS = 1_500;

export const STATES: Record<State, { title: string; Icon: LucideIcon }> = {
  [State.UNSPECIFIED]: { title: "", Icon: Clock },
  [State.QUEUED]: { title: "In the queue", Icon: Clock },
  [State.RUNNING]: { title: "Working", Icon: Hourglass },
  [State.WAITING]: { title: "Waiting for an adult's tap", Icon: Hand },
  [State.DONE]: { title: "Done", Icon: Check },
  [State.FAILED]: { title: "Not finished", Icon: CircleAlert },
  [State.CANCELLED]: { title: "Cancelled", Icon: Ban },
};

export const PRIORITIES: Partial<Record<Priority, string>> = { [Priority.HIGH]: "Urgent", [Priority.LOW]: "No hurry" };

export const CALL_STATES: Record<CallState, string> = {
  [CallState.UNSPECIFIED]: "",
  [CallState.WAITING]: "Waiting for a tap",
  [CallState.ALLOWED]: "About to be sent",
  [CallState.SENT]: "Sent",
  [CallState.ANSWERED]: "Answered",
  [CallState.FAILED]: "The tool failed",
  [CallState.NOT_SENT]: "Not sent",
  [CallState.UNKNOWN]: "No answer came, so it may have happened",
};

const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g;

/** What will be sent, with no long number rounded and no character hidden. */
export function argumentsOf(json: string): [name: string, value: string][] {
  const exact: object = JSON.parse(json.replace(STRING_OR_NUMBER, (token, number) => (number ? `"${number}"` : token)));
  const visible = (text: string) => text.replace(/[^\P{C}\n]/gu, (mark) => `⟨U+${mark.codePointAt(0)?.toString(16)}⟩`);
  return Object.entries(exact).map(([name, value]) => [
    visible(name),
    visible(typeof value === "string" ? value : JSON.stringify(value, null, 2)),
  ]);
}
