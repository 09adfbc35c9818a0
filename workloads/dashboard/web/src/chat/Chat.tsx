import "./chat.css";
import { signal } from "@preact/signals";
import { Conversation } from "./Conversation";
import { Dock } from "./Dock";

export const chatOpen = signal(false);

export function Chat() {
  return (
    <>
      <Conversation />
      <Dock />
    </>
  );
}
