import "./styles/layout.css";
import "./styles/form.css";
import "./styles/sections.css";
import "./styles/colours.css";
import { ChevronLeft, CircleAlert, LoaderCircle, Lock, SlidersHorizontal } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { proposals } from "../approval/approvals";
import { Right } from "../gen/nova/access/v1/access_pb";
import { Access } from "../identity/Access";
import { ensure, may, withinReach } from "../identity/rights";
import { lazy } from "../views/lazy";
import { href, route } from "../views/route";
import { drafts } from "./model/drafts";
import { doubts, forgetResources, refresh, refused, resources, unread } from "./model/store";
import { Heading, Note } from "./parts";
import { type Place, places } from "./places";
import { SaveBar } from "./saving/SaveBar";
import { proposal, rightFor } from "./saving/save";
import { Collection } from "./sections/Collection";
import { Machines } from "./sections/Machines";
import { Overview } from "./sections/Overview";
import { Proposals } from "./sections/Proposals";
import { Review } from "./sections/Review";
import { Transfer } from "./sections/Transfer";

const Speakers = lazy(async () => (await import("../speakers/Speakers")).Speakers);
const Memory = lazy(async () => (await import("./memory/Memory")).Memory);

const REFRESH_MS = 30_000;

export function Workspace() {
  // A right that a PIN lent may lapse in the middle of an edit. The form stays, and Save asks again.
  const [admitted, setAdmitted] = useState(may(Right.CONFIGURE));
  const ask = () => ensure(Right.CONFIGURE).then(setAdmitted);
  useEffect(() => void ask(), []);
  if (admitted && (may(Right.CONFIGURE) || drafts.value.size > 0)) return <Admitted />;
  return (
    <main class="ws-gate">
      <Lock />
      <h1>The workspace is for adults</h1>
      {withinReach(Right.CONFIGURE) && (
        <button type="button" class="button primary" onClick={ask}>
          Enter a PIN
        </button>
      )}
      <a class="button" href={href()}>
        Back to the panel
      </a>
    </main>
  );
}

function Admitted() {
  const [, id, name] = route.value;
  const main = useRef<HTMLElement>(null);
  const open = places().filter((it) => withinReach(rightFor(it.kind ?? "")));
  const menu = open.filter((it) => !it.under && (it.id !== "proposals" || it.id === id || proposals.value.length > 0));
  const place = open.find((it) => it.id === id);
  const waiting: Record<string, number> = { review: doubts.value.length, proposals: proposals.value.length };

  useEffect(() => {
    const catchUp = () => !document.hidden && may(Right.CONFIGURE) && refresh();
    const warn = (event: Event) => drafts.value.size > 0 && event.preventDefault();
    const timer = setInterval(catchUp, REFRESH_MS);
    document.addEventListener("visibilitychange", catchUp);
    addEventListener("beforeunload", warn);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", catchUp);
      removeEventListener("beforeunload", warn);
      proposal.value?.answer(false);
      forgetResources();
    };
  }, []);
  useEffect(() => void (may(Right.CONFIGURE) && refresh()), [id]);
  useEffect(() => {
    // On a narrow screen the link that was followed has gone, and the focus with it.
    if (!document.activeElement?.checkVisibility() || document.activeElement === document.body) main.current?.focus();
  }, [id, name]);

  return (
    <div class="ws">
      <nav class="ws-menu" aria-label="Workspace">
        <a class="ws-leave" href={href()}>
          <ChevronLeft /> <span>Back to the panel</span>
        </a>
        <div>
          <a href={href("workspace")} aria-current={place ? undefined : "page"}>
            <SlidersHorizontal /> <span>Overview</span>
            {refused.value.length > 0 && <CircleAlert class="ws-bad" role="img" aria-label="A file was refused" />}
          </a>
          {menu.map(({ id, title, icon: Icon }) => (
            <a
              key={id}
              href={href("workspace", id)}
              aria-current={id === (place?.under ?? place?.id) ? "page" : undefined}
            >
              <Icon /> <span>{title}</span>
              {!!waiting[id] && <b>{waiting[id]}</b>}
            </a>
          ))}
        </div>
      </nav>
      <main ref={main} tabIndex={-1}>
        {unread.value && (
          <div class="ws-unread" role="alert">
            <Note icon={CircleAlert} urgent>
              {unread.value}
            </Note>
            <button type="button" class="ws-link" onClick={refresh}>
              Try again
            </button>
          </div>
        )}
        {!place && <Overview menu={menu} />}
        {place && resources.value && <Section key={place.id} place={place} name={name} />}
        {place && !resources.value && (
          <div class="ws-page">
            <Heading title={place.title} />
            {!unread.value && <LoaderCircle class="ws-loading" role="img" aria-label="Loading" />}
          </div>
        )}
        {resources.value && <SaveBar />}
      </main>
    </div>
  );
}

function Section({ place, name }: { place: Place; name: string | undefined }) {
  if (place.kind) return <Collection place={place} kind={place.kind} name={name} />;
  if (place.id === "review") return <Review place={place} />;
  if (place.id === "proposals") return <Proposals place={place} />;
  if (place.id === "speakers") return <Speakers />;
  if (place.id === "memory") return <Memory place={place} name={name} />;
  if (place.id === "machines") return <Machines place={place} />;
  if (place.id === "transfer") return <Transfer place={place} />;
  return (
    <div class="ws-page">
      <Heading title={place.title} blurb={place.blurb} />
      <Access />
    </div>
  );
}
