import "./memory.css";
import { Download } from "lucide-preact";
import { request } from "../../api/http";
import { Kind } from "../../gen/nova/memory/v1/memory_pb";
import { href } from "../../views/route";
import { Documents } from "../documents/Documents";
import { useJob } from "../job";
import { Heading } from "../parts";
import type { Place } from "../places";
import { Shelf, type ShelfProps } from "./Shelf";

const SHELVES: readonly (ShelfProps & { readonly id: string })[] = [
  {
    id: "facts",
    title: "Facts",
    kind: Kind.FACT,
    example: "The spare key is with Sam",
    empty: "Nothing yet. Add a fact here, or say “Remember that…” in any room.",
  },
  {
    id: "names",
    title: "Names",
    kind: Kind.NAME,
    empty: "Say “No, I meant the reading lamp”, and Nova learns the name.",
  },
  {
    id: "lessons",
    title: "Lessons",
    kind: Kind.LESSON,
    example: "Give oven temperatures as gas marks",
    empty: "Say “That's wrong…”, and the correction is kept here. A lesson guides answers, and allows nothing.",
  },
  { id: "gaps", title: "Unanswered", kind: Kind.GAP, empty: "No question has gone unanswered in the last 30 days." },
  { id: "warnings", title: "Warnings", kind: Kind.WARNING, empty: "No request has gone wrong in the last 30 days." },
];

/** The workspace's section on what Nova has been taught, with a shelf at #/workspace/memory/ID. */
export function Memory({ place, name = "facts" }: { place: Place; name?: string | undefined }) {
  const { run, report } = useJob();
  const shelf = SHELVES.find((it) => it.id === name);
  const download = async () => {
    const link = document.createElement("a");
    const text = JSON.stringify(await request("memories/export"), null, 2);
    link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    link.download = `nova-memory-${new Date().toLocaleDateString("sv")}.json`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    return undefined;
  };
  return (
    <div class="ws-page memory">
      <Heading title={place.title} blurb="What the household has taught Nova, and what is yours alone.">
        <button type="button" class="round" aria-label="Download these memories" onClick={() => run(download)}>
          <Download />
        </button>
      </Heading>
      <nav class="memory-shelves" aria-label="Kinds of memory">
        {[...SHELVES, { id: "documents", title: "Documents" }].map(({ id, title }) => (
          <a key={id} href={href("workspace", "memory", id)} aria-current={id === name ? "page" : undefined}>
            {title}
          </a>
        ))}
      </nav>
      {report}
      {shelf && <Shelf key={shelf.id} {...shelf} />}
      {name === "documents" && <Documents />}
    </div>
  );
}
