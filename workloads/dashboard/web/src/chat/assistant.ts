import { computed, effect, signal, untracked } from "@preact/signals";
import { board } from "../alerts/alerts";
import { forgetApprovals } from "../approval/approvals";
import { Right } from "../gen/nova/access/v1/access_pb";
import { may } from "../identity/rights";
import { forgetPresence } from "../orb/presence";
import { connectVoice } from "../voice/voice";
import { forgetConversation } from "./exchanges";

export const chatOpen = signal(false);

export const mayTalk = computed(() => may(Right.CONTROL));

/** Joins the page to the assistant, until the returned function is called. */
export function connectAssistant(): () => void {
  const disconnect = effect(() => (mayTalk.value ? untracked(connectVoice) : undefined));
  return () => {
    disconnect();
    chatOpen.value = false;
    forgetConversation();
    forgetPresence();
    forgetApprovals();
    board.value = undefined;
  };
}
