import { ChevronLeft, CircleAlert, ListChecks } from "lucide-preact";
import { Prose } from "../../views/parts";
import { href } from "../../views/route";
import { describeVerdict } from "../model/describe";
import { titleOf } from "../model/entries";
import { mannerOf } from "../model/kinds";
import { doubts, keyOf, refused, resources } from "../model/store";
import { count } from "../model/wording";
import { Capped, Note, ProblemNote } from "../parts";
import { addressOf, type Place } from "../places";

const FEW = 4;

/** What needs attention, and the way to every section. On a phone it is the menu. */
export function Overview({ menu }: { menu: readonly Place[] }) {
  const ailing = [...(resources.value?.values() ?? [])].flatMap(({ verdict }) =>
    verdict?.ready === false ? [verdict] : [],
  );
  return (
    <div class="ws-page ws-overview">
      <header class="ws-heading">
        <a class="round ws-back" data-top="true" href={href()} aria-label="Back to the panel">
          <ChevronLeft />
        </a>
        <div>
          <h1>Workspace</h1>
          <p class="small">Make the house your own.</p>
        </div>
      </header>
      {refused.value.length > 0 && (
        <section aria-label="Refused files">
          <h2>Nova could not take these</h2>
          <p class="small">It keeps the last good version until they are put right.</p>
          <Capped items={refused.value} page={FEW}>
            {(it) => (
              <li key={JSON.stringify(it)}>
                <ProblemNote problem={it} inFile />
              </li>
            )}
          </Capped>
        </section>
      )}
      {ailing.length > 0 && (
        <section aria-label="Not working yet">
          <h2>Not working yet</h2>
          <Capped items={ailing} page={FEW}>
            {(it) => (
              <li key={keyOf(it)}>
                <Note icon={CircleAlert} urgent>
                  <a href={addressOf(it)}>
                    {titleOf(it.kind, it.name)} ({mannerOf(it.kind).noun})
                  </a>{" "}
                  <Prose text={describeVerdict(it)} />
                </Note>
              </li>
            )}
          </Capped>
        </section>
      )}
      {doubts.value.length > 0 && (
        <a class="ws-invitation" href={href("workspace", "review")}>
          <ListChecks />
          <span>
            <strong>Nova has {count(doubts.value.length, "question")} for you</strong>
            <small>Which switch is a lamp, and which the freezer? One touch each.</small>
          </span>
        </a>
      )}
      <ul class="ws-tiles">
        {menu.map(({ id, title, blurb, icon: Icon }) => (
          <li key={id}>
            <a class="ws-card" href={href("workspace", id)}>
              <Icon />
              <span>
                <strong>{title}</strong>
                <small>{blurb}</small>
              </span>
            </a>
          </li>
        ))}
      </ul>
    </div>
  );
}
