import { X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { chatOpen, mayTalk } from "./assistant";
import { Caption } from "./Caption";
import { Composer } from "./Composer";
import { Conversation } from "./Conversation";
import { exchanges, passing } from "./exchanges";

export { chatOpen };

export function Chat() {
  return chatOpen.value ? <Drawer /> : <Caption />;
}

function close(): void {
  chatOpen.value = false;
}

/** It is not modal: the orb and the controls beside it stay in reach. */
function Drawer() {
  const drawer = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    // On a touch screen the text box would bring up a keyboard, over what there is to read.
    const typing = matchMedia("(pointer: fine)").matches;
    ((typing && drawer.current?.querySelector("input")) || drawer.current)?.focus();
    return () => {
      // What was on show here has been read. A reply that is still to come goes on as a caption.
      if (exchanges.value.at(-1)?.reply !== undefined) passing.value = undefined;
      const focused = document.activeElement;
      if (opener instanceof HTMLElement && (focused === document.body || drawer.current?.contains(focused)))
        opener.focus();
    };
  }, []);
  return (
    <aside
      class="chat"
      aria-label="Conversation"
      ref={drawer}
      tabIndex={-1}
      onKeyDown={(event) => event.key === "Escape" && close()}
    >
      <header>
        <h2>Conversation</h2>
        <button type="button" class="round quiet" aria-label="Close the conversation" onClick={close}>
          <X />
        </button>
      </header>
      <Conversation />
      {mayTalk.value && <Composer />}
    </aside>
  );
}
