import { base64Encode } from "@bufbuild/protobuf/wire";
import { Check, Download, Upload } from "lucide-preact";
import { useState } from "preact/hooks";
import { decode, Refusal, request } from "../../api/http";
import {
  ExportResponseSchema,
  type ImportResponse,
  ImportResponseSchema,
} from "../../gen/nova/workspace/v1/workspace_pb";
import { useJob } from "../job";
import { Capped, Heading, Note, ProblemNote } from "../parts";
import type { Place } from "../places";
import { PlanView } from "../saving/PlanView";
import { CONFLICT, refreshAfterWrite } from "../saving/save";

/** What fits in a request of 1 MiB, once it is in base64. */
const MAX_BYTES = 760 * 1024;

interface Trial {
  readonly file: string;
  readonly content: string;
  readonly answer: ImportResponse;
}

export function Transfer({ place }: { place: Place }) {
  return (
    <div class="ws-page">
      <Heading title={place.title} blurb={place.blurb} />
      <Export />
      <Import />
    </div>
  );
}

function Export() {
  const { run, report } = useJob();
  const download = async () => {
    const { yaml } = decode(ExportResponseSchema, await request("export"));
    if (!yaml.trim()) return { text: "Nothing has been set in Nova yet, so there is nothing to export." };
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([yaml], { type: "application/yaml" }));
    link.download = `nova-${new Date().toLocaleDateString("sv")}.yaml`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    return undefined;
  };
  return (
    <section class="ws-card ws-padded" aria-label="Export">
      <h2>Export</h2>
      <p class="small">
        Everything that has been saved here, to keep or to move. It holds no password, token or history.
      </p>
      <button type="button" class="button" onClick={() => run(download)}>
        <Download /> Download the settings
      </button>
      {report}
    </section>
  );
}

function Import() {
  const { run, report, busy } = useJob();
  const [trial, setTrial] = useState<Trial | undefined>(undefined);
  const post = async (file: string, content: string, dryRun: boolean, digest = "") => {
    const answer = decode(ImportResponseSchema, await request("import", { file, content, dryRun, digest }));
    setTrial({ file, content, answer });
    return answer;
  };
  const tryOut = async (file: File) => {
    setTrial(undefined);
    if (file.size > MAX_BYTES) {
      return { text: `${file.name} is over 760 KiB. Split it, or apply it with the command nova apply.`, failed: true };
    }
    await post(file.name, base64Encode(new Uint8Array(await file.arrayBuffer())), true);
    return undefined;
  };
  const apply = async ({ file, content, answer }: Trial) => {
    try {
      if ((await post(file, content, false, answer.plan?.digest)).problems.length > 0) return undefined;
    } catch (error) {
      if (!(error instanceof Refusal) || error.status !== CONFLICT) throw error;
      await post(file, content, true);
      return {
        text: "The settings changed meanwhile, so nothing was imported. This is what it would do now.",
        failed: true,
      };
    }
    setTrial(undefined);
    await refreshAfterWrite();
    return { text: `Imported ${file}.` };
  };
  const { plan, problems = [] } = trial?.answer ?? {};
  const changing = problems.length === 0 && plan?.changes.some((it) => it.effect !== "unchanged");
  return (
    <section class="ws-card ws-padded" aria-label="Import">
      <h2>Import</h2>
      <p class="small">
        You see what a file would change before anything does. Each zone, device or other thing in it replaces all the
        settings of its namesake, and the rest stay as they are.
      </p>
      <label class="button ws-file">
        <Upload /> Choose a file
        <input
          type="file"
          accept=".yaml,.yml,.json"
          onChange={({ currentTarget: input }) => {
            const file = input.files?.[0];
            // The same file may be chosen again once it has been put right.
            input.value = "";
            if (file) void run(() => tryOut(file));
          }}
        />
      </label>
      {report}
      {problems.length > 0 && (
        <div role="alert">
          <strong>{trial?.file} cannot be imported, and nothing has changed.</strong>
          <Capped items={problems}>
            {(it) => (
              <li key={JSON.stringify(it)}>
                <ProblemNote problem={it} inFile />
              </li>
            )}
          </Capped>
        </div>
      )}
      {trial && problems.length === 0 && !changing && (
        <Note icon={Check}>Everything in {trial.file} is already so.</Note>
      )}
      {trial && plan && changing && (
        <>
          <PlanView plan={plan} />
          <div class="answers">
            <button type="button" class="button" onClick={() => setTrial(undefined)}>
              Not now
            </button>
            <button type="button" class="button primary" aria-disabled={busy} onClick={() => run(() => apply(trial))}>
              Import {trial.file}
            </button>
          </div>
        </>
      )}
    </section>
  );
}
