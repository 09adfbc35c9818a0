import "../identity/identity.css";
import "./speakers.css";
import { Info, Mic } from "lucide-preact";
import { useState } from "preact/hooks";
import { Right } from "../gen/nova/access/v1/access_pb";
import { ListProfilesResponseSchema } from "../gen/nova/speaker/v1/speaker_pb";
import { useAnswer } from "../identity/asking";
import { Outcome } from "../identity/forms";
import { may, pairedAs } from "../identity/rights";
import { href } from "../views/route";
import { Heading, Note } from "../workspace/parts";
import { Enrolment } from "./Enrolment";
import { Known, Waiting } from "./Profiles";
import { Purge } from "./Purge";
import { Thresholds } from "./Thresholds";

/** The workspace's section on the voices that Nova knows. */
export function Speakers() {
  const { answer, problem, refresh } = useAnswer(ListProfilesResponseSchema, "speakers");
  const [enrolling, setEnrolling] = useState(false);
  // An enrolment's own profile waits too, until its last step.
  const waiting = answer?.profiles.filter((it) => !it.person && !enrolling) ?? [];
  const known = answer?.profiles.filter((it) => it.person) ?? [];
  return (
    <div class="ws-page speakers">
      <Heading
        title="Who is speaking"
        blurb="A voice brings its own calendar and its limits. It never unlocks anything."
      />
      <Outcome text={problem} />
      {answer && !answer.hasEngine && (
        <Note icon={Info}>
          Nova is not telling voices apart. Add an engine for that under{" "}
          <a href={href("workspace", "machines")}>Engines and machines</a>.
        </Note>
      )}
      {pairedAs.value && <Note icon={Info}>Voices are approved and changed from your own phone or computer.</Note>}
      {answer && (
        <>
          {waiting.map((profile) => (
            <Waiting key={profile.id} profile={profile} all={answer} onChange={refresh} />
          ))}
          <section class="id-card id-form" aria-label="Known voices">
            <h2>Known voices</h2>
            {known.length === 0 && (
              <p class="small">None yet. Add one here, or tell Nova “My name is…” in any room and approve it here.</p>
            )}
            <div>
              {known.map((profile) => (
                <Known key={profile.id} profile={profile} all={answer} onChange={refresh} />
              ))}
            </div>
            {answer.hasEngine && answer.people.some((it) => it.editable) && (
              <div class="id-actions">
                <button type="button" class="button" onClick={() => setEnrolling(true)}>
                  <Mic /> Add a voice
                </button>
              </div>
            )}
          </section>
          {answer.hasEngine && <Thresholds threshold={answer.modelThreshold} margin={answer.modelMargin} />}
          {may(Right.ADMINISTER) && <Purge people={answer.people} onChange={refresh} />}
          {enrolling && <Enrolment all={answer} onChange={refresh} onClose={() => setEnrolling(false)} />}
        </>
      )}
    </div>
  );
}
