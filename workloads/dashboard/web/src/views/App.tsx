import { Alarm } from "../alerts/Alarm";
import { Attention } from "../alerts/Attention";
import { session } from "../api/http";
import { Approvals } from "../approval/Approvals";
import { Chat } from "../chat/Chat";
import { Right } from "../gen/nova/access/v1/access_pb";
import { loaded, staleness } from "../house/store";
import { HOUSE, selectedZone } from "../house/zones";
import { PinPrompt } from "../identity/PinPrompt";
import { may } from "../identity/rights";
import { SignIn } from "../identity/SignIn";
import { Face } from "../orb/Face";
import { StatusOrb } from "../orb/StatusOrb";
import { alwaysOn } from "../voice/alwaysOn";
import { Outstanding } from "./Due";
import { Glance } from "./Glance";
import { lazy } from "./lazy";
import { Notices } from "./Notices";
import { PAGES } from "./pages";
import { wall } from "./preferences";
import { Question } from "./Question";
import { Rest } from "./Rest";
import { Review } from "./Review";
import { route } from "./route";
import { ZoneGrid } from "./ZoneGrid";
import { ZoneView } from "./ZoneView";

const Workspace = lazy(async () => (await import("../workspace/Workspace")).Workspace);

export function App() {
  if (session.value !== "signed-in") return <SignIn />;
  return (
    <>
      <Page />
      <Approvals />
      <Question />
      <PinPrompt />
      {wall.value && <Rest />}
      <Alarm />
    </>
  );
}

function Page() {
  const [page] = route.value;
  if (page === "workspace") {
    return (
      <>
        <Workspace />
        <Outstanding />
        {/* A microphone that this page keeps open is never out of sight. */}
        {alwaysOn.value && (
          <div class="orb-corner">
            <StatusOrb />
          </div>
        )}
      </>
    );
  }
  if (page === "face") return <Face />;
  const View = PAGES.find(({ id }) => id === page)?.View;
  const atHome = loaded.value && !page && selectedZone.value === HOUSE;
  return (
    <div class="panel" data-stale={staleness.value !== ""}>
      <Glance />
      <ZoneGrid />
      <main key={page || selectedZone.value}>
        {View ? <View /> : loaded.value && <ZoneView id={selectedZone.value} />}
      </main>
      <Notices first={<Attention atHome={atHome} />}>
        {atHome && may(Right.CONFIGURE) && !wall.value && <Review />}
      </Notices>
      <Chat />
    </div>
  );
}
