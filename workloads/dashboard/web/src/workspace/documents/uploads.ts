import { signal } from "@preact/signals";
import { explain, fetchRoute } from "../../api/http";

const MOST_MIB = 200;

/** A file on its way in. It stays after a failure, to say why. */
export interface Arrival {
  readonly file: File;
  readonly problem?: string;
}

export const arrivals = signal<readonly Arrival[]>([]);

let uploading = Promise.resolve();

export function dismiss(file: File): void {
  arrivals.value = arrivals.value.filter((it) => it.file !== file);
}

/** Adds files one after another, and goes on while another screen is on show. */
export function addFiles(files: readonly File[], household: boolean, onAdded: () => void): void {
  for (const file of files) {
    arrivals.value = [...arrivals.value.filter((it) => !it.problem || it.file.name !== file.name), { file }];
    uploading = uploading.then(async () => {
      const problem = await upload(file, household);
      if (!problem) onAdded();
      arrivals.value = arrivals.value.flatMap((it) => (it.file !== file ? it : problem ? { file, problem } : []));
    });
  }
}

/** Resolves to why it failed, or to nothing. */
async function upload(file: File, household: boolean): Promise<string> {
  // A browser that is refused while it still sends never sees the reason.
  if (file.size > MOST_MIB * 2 ** 20) return `It is over the limit of ${MOST_MIB} MiB.`;
  if (!/\.(txt|text|md|markdown|x?html|htm|pdf)$/i.test(file.name)) {
    return "Nova reads text, Markdown, HTML and PDF. Save or print it as one of those.";
  }
  try {
    const query = new URLSearchParams({ name: file.name, household: String(household) });
    await fetchRoute(`documents?${query}`, { method: "POST", body: file });
    return "";
  } catch (error) {
    return explain(error).replace(/^.* was not kept: (.)/, (_, first: string) => first.toUpperCase());
  }
}
