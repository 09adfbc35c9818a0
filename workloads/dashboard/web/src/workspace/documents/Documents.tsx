import { CircleAlert, FileText, FileX, Folder, LoaderCircle, Upload, X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { decode, explain, request, sentence } from "../../api/http";
import { usePolled } from "../../api/polled";
import { Right } from "../../gen/nova/access/v1/access_pb";
import { type Document, ListDocumentsResponseSchema } from "../../gen/nova/document/v1/document_pb";
import { type Match, SearchResponseSchema } from "../../gen/nova/search/v1/search_pb";
import { may, pairedAs } from "../../identity/rights";
import { count } from "../model/wording";
import { Note, SearchBox } from "../parts";
import { Trouble } from "../studio/PlayButton";
import { Reading } from "./Reading";
import { addFiles, arrivals, dismiss } from "./uploads";
import "./documents.css";

const EVERY_MS = 5_000;
const TYPING_MS = 250;

type Opened = readonly [id: string, part: number];

export function Documents() {
  const [cursors, setCursors] = useState<readonly string[]>([]);
  const [query, setQuery] = useState("");
  const [opened, setOpened] = useState<Opened>();
  const listed = usePolled(ListDocumentsResponseSchema, `documents?pageToken=${cursors.at(-1) ?? ""}`, EVERY_MS);
  const { documents = [], folders = [], nextPageToken = "", waiting = 0 } = listed.value ?? {};
  const changed = () => {
    setQuery("");
    listed.refresh();
  };
  return (
    <>
      {!pairedAs.value && <Adding onAdded={changed} />}
      <Trouble text={listed.problem} />
      {folders.map(({ name, documents, problem }) => (
        <Note key={name} icon={problem ? CircleAlert : Folder} urgent={!!problem}>
          {problem
            ? `The folder ${name} can't be read, so its documents stay as they were. ${sentence(problem)}`
            : `Watching the folder ${name}, with ${count(documents, "document")}.`}
        </Note>
      ))}
      {(documents.length > 0 || cursors.length > 0) && (
        <SearchBox label="Search the documents" value={query} onInput={setQuery} />
      )}
      {query.trim() ? (
        <Found query={query} onOpen={setOpened} />
      ) : (
        <ul class="ws-card ws-list doc-list">
          {documents.map((document) => (
            <li key={document.id}>
              <button type="button" onClick={() => setOpened([document.id, 0])}>
                {document.passages > 0 ? <FileText /> : <FileX />}
                <span>
                  <strong>{document.name}</strong>
                  <small>{describe(document)}</small>
                </span>
              </button>
            </li>
          ))}
        </ul>
      )}
      {listed.value && documents.length === 0 && pairedAs.value && <p class="small">Nova has no documents yet.</p>}
      <div class="doc-actions">
        {!query && cursors.length > 0 && (
          <button type="button" class="ws-link" onClick={() => setCursors(cursors.slice(0, -1))}>
            Back
          </button>
        )}
        {!query && nextPageToken && (
          <button type="button" class="ws-link" onClick={() => setCursors([...cursors, nextPageToken])}>
            More documents
          </button>
        )}
      </div>
      {waiting > 0 && <p class="small">Still reading {count(waiting, "passage")} for their meaning.</p>}
      {opened && <Reading id={opened[0]} part={opened[1]} onChanged={changed} onClose={() => setOpened(undefined)} />}
    </>
  );
}

function describe({ person, folder, pages, passages, problem, forgotten }: Document): string {
  if (forgotten) return `Forgotten, and still in ${folder}`;
  if (passages === 0) return sentence(problem || "waiting to be read");
  const parts = [
    person ? "Only you" : "Everyone",
    folder && `in ${folder}`,
    pages > 0 && count(pages, "page"),
    problem,
  ];
  return parts.filter(Boolean).join(" · ");
}

function Adding({ onAdded }: { onAdded(): void }) {
  const choose = (label: string, household: boolean) => (
    <label class="button ws-file">
      <Upload /> {label}
      <input
        type="file"
        multiple
        accept=".txt,.text,.md,.markdown,.html,.htm,.xhtml,.pdf"
        onChange={({ currentTarget: input }) => {
          addFiles(Array.from(input.files ?? []), household, onAdded);
          input.value = "";
        }}
      />
    </label>
  );
  return (
    <section class="ws-card ws-padded doc-adding" aria-label="Add documents">
      <p class="small">
        Add manuals, letters and notes, and Nova can answer from them. It keeps the words of a text, Markdown, HTML or
        PDF file, and not the file itself.
      </p>
      <div class="answers">
        {may(Right.CONFIGURE) && choose("Add for everyone", true)}
        {choose("Add just for me", false)}
      </div>
      {arrivals.value.map(({ file, problem }) =>
        problem ? (
          <div key={file} class="doc-arrival">
            <Trouble text={`${file.name}: ${problem}`} />
            <button
              type="button"
              class="round quiet"
              aria-label={`Leave out ${file.name}`}
              onClick={() => dismiss(file)}
            >
              <X />
            </button>
          </div>
        ) : (
          <p key={file} class="doc-arrival small" role="status">
            <LoaderCircle /> Reading {file.name}…
          </p>
        ),
      )}
    </section>
  );
}

function Found({ query, onOpen }: { query: string; onOpen(opened: Opened): void }) {
  const [found, setFound] = useState<{ matches: readonly Match[]; problem?: string }>();
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      const next = await request("search", { query, kinds: ["document"], limit: 10 }).then(
        (answer) => decode(SearchResponseSchema, answer),
        (error) => ({ matches: [], problem: explain(error) }),
      );
      if (wanted) setFound(next);
    }, TYPING_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [query]);
  if (found?.problem) return <Trouble text={found.problem} />;
  if (found?.matches.length === 0) return <p class="small">No document says anything about that.</p>;
  return (
    <ul class="ws-card ws-list doc-list" aria-label="Passages found">
      {found?.matches.map(({ id, part, page, title, text }) => (
        <li key={`${id} ${part}`}>
          <button type="button" onClick={() => onOpen([id, part])}>
            <span>
              <strong>{page > 0 ? `${title}, page ${page}` : title}</strong>
              <small>{text}</small>
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
