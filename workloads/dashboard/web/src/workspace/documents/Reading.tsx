import { Download, RefreshCw, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { explain, request, sentence } from "../../api/http";
import { usePolled } from "../../api/polled";
import { Right } from "../../gen/nova/access/v1/access_pb";
import { type Document, ReadDocumentResponseSchema } from "../../gen/nova/document/v1/document_pb";
import { ensure, withinReach } from "../../identity/rights";
import { Sheet } from "../../views/parts";
import { Trouble } from "../studio/PlayButton";

const PASSAGES = 20;
const HOUR_MS = 3_600_000;

interface Props {
  readonly id: string;
  /** The passage to begin with. */
  readonly part: number;
  onChanged(): void;
  onClose(): void;
}

/** A document's text as Nova has it, with what can be done about it. */
export function Reading({ id, part, onChanged, onClose }: Props) {
  const [first, setFirst] = useState(part);
  const [forgetting, setForgetting] = useState(false);
  const [problem, setProblem] = useState("");
  const read = usePolled(
    ReadDocumentResponseSchema,
    `documents/text?id=${id}&first=${first}&limit=${PASSAGES}`,
    HOUR_MS,
  );
  const { document, passages = [] } = read.value ?? {};
  const change = async (action: "forget" | "reread") => {
    try {
      if (!document?.person && !(await ensure(Right.CONFIGURE))) return;
      await request(`documents/${action}`, { id });
      onChanged();
      onClose();
    } catch (error) {
      setProblem(explain(error));
    }
  };
  return (
    <Sheet title={document?.name ?? "Document"} onClose={onClose}>
      <div class="ws-plan doc-reading">
        <Trouble text={problem || read.problem || (document?.problem ? sentence(document.problem) : "")} />
        {document && forgetting && (
          <>
            <p>
              Nova erases its text for good. {document.folder && "The file stays in its folder, and is left out. "}
              Backups made before now still hold it.
            </p>
            <div class="answers">
              <button type="button" class="button" onClick={() => setForgetting(false)}>
                Keep it
              </button>
              <button type="button" class="button primary" onClick={() => change("forget")}>
                Forget it
              </button>
            </div>
          </>
        )}
        {document && !forgetting && (
          <>
            <Actions document={document} onForget={() => setForgetting(true)} onReread={() => change("reread")} />
            {first > 0 && (
              <button type="button" class="ws-link" onClick={() => setFirst(Math.max(first - PASSAGES, 0))}>
                Earlier
              </button>
            )}
            {passages.map(({ part, page, text }, at) => (
              <p key={part}>
                {page > 0 && page !== passages[at - 1]?.page && <small>Page {page}</small>}
                {text}
              </p>
            ))}
            {first + PASSAGES < document.passages && (
              <button type="button" class="ws-link" onClick={() => setFirst(first + PASSAGES)}>
                Read on
              </button>
            )}
          </>
        )}
      </div>
    </Sheet>
  );
}

function Actions({ document, onForget, onReread }: { document: Document; onForget(): void; onReread(): void }) {
  const mayChange = document.person !== "" || withinReach(Right.CONFIGURE);
  return (
    <div class="doc-actions">
      {document.passages > 0 && (
        <a class="ws-link" href={`api/v1/documents/export?id=${document.id}`} download>
          <Download /> Export the text
        </a>
      )}
      {mayChange && document.folder && document.passages === 0 && (
        <button type="button" class="ws-link" onClick={onReread}>
          <RefreshCw /> Read it again
        </button>
      )}
      {mayChange && !document.forgotten && (
        <button type="button" class="ws-link" data-danger="true" onClick={onForget}>
          <Trash2 /> Forget
        </button>
      )}
    </div>
  );
}
