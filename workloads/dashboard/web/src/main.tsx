import "@fontsource-variable/figtree";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/cards.css";
import "./styles/controls.css";
import "./styles/assistant.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { session } from "./api/http";
import { signIn } from "./api/session";
import { forgetConversation } from "./chat/exchanges";
import { followHouse } from "./house/feed";
import { forgetHouse } from "./house/store";
import { App } from "./views/App";
import { followTheme } from "./views/theme";
import { connectVoice } from "./voice/voice";

effect(() => {
  if (session.value !== "signed-in") return;
  const stops = [followHouse(), connectVoice(), forgetHouse, forgetConversation];
  return () => {
    for (const stop of stops) stop();
  };
});
followTheme();
// A link pasted into an open tab changes only the fragment.
addEventListener("hashchange", () => void signIn());
void signIn();

render(<App />, document.getElementById("page") ?? document.body);
