import { session } from "../api/http";
import { Chat } from "../chat/Chat";
import { loaded, staleness } from "../house/store";
import { selectedZone } from "../house/zones";
import { PinPrompt } from "../identity/PinPrompt";
import { SignIn } from "../identity/SignIn";
import { Face } from "../orb/Face";
import { StatusOrb } from "../orb/StatusOrb";
import { lazy } from "./lazy";
import { Notices } from "./Notices";
import { Question } from "./Question";
import { Rail } from "./Rail";
import { route } from "./route";
import { ZoneView } from "./ZoneView";

const Workspace = lazy(async () => (await import("../workspace/Workspace")).Workspace);
const Apps = lazy(async () => (await import("../identity/Apps")).Apps);

export function App() {
  if (session.value !== "signed-in") return <SignIn />;
  return (
    <>
      <Page />
      <Question />
      <PinPrompt />
    </>
  );
}

function Page() {
  const [page] = route.value;
  if (page === "workspace") return <Workspace />;
  if (page === "face") return <Face />;
  return (
    <div class="panel" data-stale={staleness.value !== ""}>
      <Rail />
      <Notices />
      <main key={selectedZone.value}>
        {page === "apps" ? <Apps /> : loaded.value && <ZoneView id={selectedZone.value} />}
      </main>
      <Chat />
      <StatusOrb />
    </div>
  );
}
