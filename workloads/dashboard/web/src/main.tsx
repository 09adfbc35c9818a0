import "@fontsource-variable/figtree";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/layout.css";
import "./styles/glance.css";
import "./styles/cards.css";
import "./styles/controls.css";
import { effect } from "@preact/signals";
import { render } from "preact";
import { session } from "./api/http";
import { connectAssistant } from "./chat/assistant";
import { followHouse } from "./house/feed";
import { forgetHouse } from "./house/store";
import { followSession } from "./identity/session";
import { App } from "./views/App";
import { followArrows } from "./views/arrows";
import { followTheme } from "./views/theme";

effect(() => {
  if (session.value !== "signed-in") return;
  const stops = [followHouse(), connectAssistant(), forgetHouse];
  return () => {
    for (const stop of stops) stop();
  };
});
followTheme();
followArrows();
followSession();

render(<App />, document.getElementById("page") ?? document.body);
