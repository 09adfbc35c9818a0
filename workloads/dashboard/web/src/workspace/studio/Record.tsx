import { Mic, Square } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Voice } from "../../gen/nova/voice/v1/voice_pb";
import { Sheet } from "../../views/parts";
import { Trouble } from "./PlayButton";
import { stopPlaying } from "./playback";
import { addFiles } from "./recorded";
import { startTake, type Take } from "./take";

const LONGEST_SECONDS = 120;
const TICK_MS = 100;

/** Each takes about six seconds, and between them they ask, tell and count. */
const LINES = [
  "Good morning! It's a bright, chilly day, so you may want a jacket and your yellow scarf.",
  "The kitchen lights are on, the garage is closed, and the washing should be done by half past four.",
  "Would you like me to put on some music, or shall I just leave you in peace for a while?",
  "Your timer has finished. Do check the oven, though, before you call everyone to the table.",
  "On Thursday there's a swimming lesson at five, and then a birthday visit that you usually enjoy.",
  "I'm sorry, I couldn't reach the lamp upstairs. Perhaps somebody has switched it off at the wall?",
];

export function Record({ voice, onClose }: { voice: Voice; onClose(): void }) {
  const [take, setTake] = useState<Take | "opening">();
  const [{ seconds, level }, setMeter] = useState({ seconds: 0, level: 0 });
  const [problem, setProblem] = useState("");
  const [line] = useState(LINES[voice.clips.length % LINES.length]);
  const shown = useRef(true);
  const opened = useRef<Take>(undefined);
  const running = take === "opening" ? undefined : take;

  useEffect(
    () => () => {
      shown.current = false;
      opened.current?.stop();
    },
    [],
  );
  useEffect(() => {
    if (!running) return;
    const began = performance.now();
    const timer = setInterval(() => {
      const seconds = Math.floor((performance.now() - began) / 1000);
      setMeter({ seconds, level: running.level() });
      if (seconds >= LONGEST_SECONDS) running.stop();
    }, TICK_MS);
    return () => clearInterval(timer);
  }, [running]);

  const start = async () => {
    stopPlaying();
    setProblem("");
    setTake("opening");
    try {
      opened.current = await startTake();
    } catch (error) {
      setTake(undefined);
      return setProblem((error as Error).message);
    }
    if (!shown.current) return opened.current.stop();
    setTake(opened.current);
    const file = await opened.current.ended;
    // Closing the sheet throws the recording away.
    if (!shown.current) return;
    addFiles(voice.name, [file]);
    onClose();
  };

  return (
    <Sheet
      title={`Record ${voice.displayName}`}
      subtitle={<p class="small">In a quiet room, read this or say anything, the way the assistant should sound.</p>}
      onClose={onClose}
    >
      <div class="st-record">
        <blockquote>{line}</blockquote>
        <button
          type="button"
          class="round"
          data-live={!!running}
          style={{ "--level": level }}
          aria-label={running ? "Stop and keep" : "Start recording"}
          onClick={() => (take ? running?.stop() : start())}
        >
          {running ? <Square /> : <Mic />}
        </button>
        <p class="small" role="timer">
          {running ? `Recording, ${seconds} s. Press again to keep it.` : "Press to start"}
        </p>
        <Trouble text={problem} />
      </div>
    </Sheet>
  );
}
