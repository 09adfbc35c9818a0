import { useEffect, useRef, useState } from "preact/hooks";
import { FRAME_MS } from "../voice/framer";
import { muted, recorder } from "../voice/voice";

const LONGEST_MS = 15_000;

/** Records from one toggle to the next, through the talk button's microphone, which a mute closes. */
export function useSentence(onRecorded: (pcm: Uint8Array) => void) {
  const [wanted, setWanted] = useState(false);
  const [listening, setListening] = useState(false);
  const [problem, setProblem] = useState("");
  const frames = useRef<Uint8Array[]>([]);
  const deliver = useRef(onRecorded);
  deliver.current = onRecorded;
  const closed = muted.value !== false;

  function end(why: string): void {
    const sound = Uint8Array.from(frames.current.splice(0).flatMap((it) => [...it]));
    setWanted(false);
    setProblem(why);
    if (!why && sound.length > 0) deliver.current(sound);
  }

  useEffect(() => {
    if (!wanted) return;
    if (closed)
      return end(muted.value ? "The microphones here are muted." : "Nova can't listen yet. Try again in a moment.");
    let open = true;
    frames.current = [];
    const opening = recorder.listen({
      onFrame({ pcm }) {
        if (!open) return;
        setListening(true);
        if (frames.current.push(pcm) * FRAME_MS >= LONGEST_MS) end("");
      },
      onLost: () => end("The microphone was lost. Plug it in, and read the sentence again."),
    });
    opening.catch((error: Error) => open && end(error.message));
    return () => {
      open = false;
      setListening(false);
      opening.then(
        (leave) => leave(),
        () => undefined,
      );
    };
  }, [wanted, closed]);

  function toggle(): void {
    setProblem("");
    if (wanted) end("");
    else setWanted(true);
  }
  return { listening, problem, toggle };
}
