import "./attention.css";
import { Siren } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { mayTalk } from "../chat/assistant";
import { Right } from "../gen/nova/access/v1/access_pb";
import type { Alert } from "../gen/nova/judgement/v1/model_pb";
import { outage } from "../house/store";
import { may } from "../identity/rights";
import { voiceProblem } from "../voice/voice";
import { dismissAlert, sounding } from "./alerts";
import { soundSiren } from "./siren";

/** Takes the whole screen, on every page, for as long as an alarm sounds. */
export function Alarm() {
  return sounding.value.length > 0 ? <Sounding alarms={sounding.value} /> : null;
}

function Sounding({ alarms }: { alarms: readonly Alert[] }) {
  const [silenced, setSilenced] = useState(false);
  // A page that talks to Nova is one of its loudspeakers. Any other makes the sound itself.
  const alone = !silenced && (!mayTalk.value || voiceProblem.value !== "" || outage.value !== "");
  useEffect(() => (alone ? soundSiren() : undefined), [alone]);
  useEffect(() => {
    // An open dialog would lie above the alarm, and make it inert.
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  }, []);
  // With Nova out of reach, this screen at least can be made quiet.
  const hush = () => (may(Right.CONTROL) ? Promise.all(alarms.map(dismissAlert)) : Promise.reject());
  return (
    <section class="alarm" role="alertdialog" aria-label="Alarm">
      <Siren />
      <div role="alert">
        {alarms.map(({ id, text }) => (
          <h1 key={id}>{text}</h1>
        ))}
        <p>{alarms[0]?.advice}</p>
      </div>
      {silenced ? (
        <p>Only this screen is silent. Nova could not hush the rest.</p>
      ) : (
        <button type="button" class="button" onClick={() => hush().catch(() => setSilenced(true))}>
          Hush for five minutes
        </button>
      )}
    </section>
  );
}
