import "@fontsource-variable/figtree";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/glance.css";
import "./styles/cards.css";
import "./styles/controls.css";
import { computed, effect, untracked } from "@preact/signals";
import { render } from "preact";
import { session } from "./api/http";
import { connectAssistant } from "./chat/assistant";
import { followHouse } from "./house/feed";
import { forgetHouse } from "./house/store";
import { followSession } from "./identity/session";
import { App } from "./views/App";
import { followArrows } from "./views/arrows";
import { followTheme } from "./views/theme";

// The house is asked for beside the session, not after it. A link must be spent first, though.
const hopeful = computed(
  () => session.value === "signed-in" || (session.value === "unknown" && !location.hash.startsWith("#login=")),
);
effect(() => {
  if (!hopeful.value) return;
  const stop = untracked(followHouse);
  return () => {
    stop();
    forgetHouse();
  };
});
effect(() => (session.value === "signed-in" ? connectAssistant() : undefined));
followTheme();
followArrows();
followSession();

render(<App />, document.getElementById("page") ?? document.body);
