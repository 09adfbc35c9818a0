import { connectVoice } from "../voice/voice";
import { forgetConversation } from "./exchanges";

/** Joins the page to the assistant, until the returned function is called. */
export function connectAssistant(): () => void {
  const disconnect = connectVoice();
  return () => {
    disconnect();
    forgetConversation();
  };
}
