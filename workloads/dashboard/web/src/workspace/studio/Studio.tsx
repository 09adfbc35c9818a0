import "./studio.css";
import { useEffect } from "preact/hooks";
import { Right } from "../../gen/nova/access/v1/access_pb";
import { may } from "../../identity/rights";
import { Editor } from "../form/Editor";
import type { Entry } from "../model/entries";
import { schemaAt } from "../model/schema";
import { keysOf } from "../model/spec";
import { refreshMachines, refreshResources, schemas } from "../model/store";
import { EnginesField } from "./Engines";
import { engineIsChanging, publishedFor } from "./offers";
import { stopPlaying } from "./playback";
import { Recorded } from "./Recorded";
import { arrivals, refreshRecorded } from "./recorded";
import { VoiceSettingsField } from "./Settings";
import { Stage } from "./Stage";
import { anyTraining } from "./trainings";
import { VoicesField } from "./Voices";

const BUSY_MS = 1_500;
const CALM_MS = 5_000;

/** All that makes up the assistant, on one screen. Recordings and trainings are kept at once; the rest waits for Save. */
export function Studio({ entry }: { entry: Entry }) {
  const busy = engineIsChanging() || anyTraining();
  const uploading = arrivals.value.length > 0;
  useEffect(() => {
    const catchUp = () => {
      if (document.hidden || !may(Right.CONFIGURE)) return;
      void Promise.all([refreshMachines(), busy ? refreshResources() : undefined, refreshRecorded()]);
    };
    catchUp();
    const timer = setInterval(catchUp, busy ? BUSY_MS : CALM_MS);
    return () => clearInterval(timer);
  }, [busy, entry.resource?.version]);
  useEffect(() => {
    const warn = (event: Event) => uploading && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [uploading]);
  useEffect(() => stopPlaying, []);

  const field = (key: string) => ({ entry, path: [key], schema: schemaAt(schemas.value[entry.kind], [key]) });
  const tunable = publishedFor(entry)?.settings.length || keysOf(entry.spec.settings).length;
  const lead = (
    <>
      <Stage profile={entry} />
      <div class="ws-card st-sound">
        <EnginesField {...field("ttsEngine")} />
        <VoicesField {...field("voice")} />
        {tunable > 0 && <VoiceSettingsField {...field("settings")} />}
      </div>
      <Recorded profile={entry} />
    </>
  );
  return <Editor entry={entry} lead={lead} without={["ttsEngine", "voice", "settings"]} />;
}
