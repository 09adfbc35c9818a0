import { ChevronRight, CircleAlert } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { sentence } from "../../api/http";
import type { Card, Engine, Host, Space } from "../../gen/nova/workspace/v1/workspace_pb";
import { Prose } from "../../views/parts";
import { gibibytes } from "../model/describe";
import { entriesOf, entryOf } from "../model/entries";
import { keyOf, machines, machinesUnread, refreshMachines } from "../model/store";
import { choiceOf, count, spell } from "../model/wording";
import { Heading, Note } from "../parts";
import { addressOf, type Place } from "../places";
import { Add } from "./Add";

const POLL_MS = 5_000;
const TINTS = ["other", "air", "lamp", "secure", "climate"];

export function Machines({ place }: { place: Place }) {
  useEffect(() => {
    void refreshMachines();
    const timer = setInterval(() => document.hidden || refreshMachines(), POLL_MS);
    return () => clearInterval(timer);
  }, []);
  const { engines = [], hosts = [] } = machines.value ?? {};
  const unlisted = [...entriesOf("InferenceEngine"), ...entriesOf("TTSEngine")].filter(
    (entry) => !engines.some((it) => keyOf(it) === keyOf(entry)),
  );
  return (
    <div class="ws-page">
      <Heading title={place.title} blurb={place.blurb} />
      {machinesUnread.value && (
        <Note icon={CircleAlert} urgent>
          {machinesUnread.value} {machines.value && "These are the last figures."}
        </Note>
      )}
      <h2>Engines</h2>
      <ul class="ws-card ws-list ws-engines">
        {engines.map((engine) => (
          <EngineRow key={keyOf(engine)} engine={engine} />
        ))}
        {unlisted.map((entry) => (
          <li key={keyOf(entry)}>
            <a href={addressOf(entry)}>
              <span>
                <strong>{entry.title}</strong>
                <small>{entry.resource ? "No report yet" : "Not saved yet"}</small>
              </span>
              <ChevronRight />
            </a>
          </li>
        ))}
        {machines.value && engines.length + unlisted.length === 0 && (
          <li class="ws-padded small">
            There are no engines, so Nova neither hears nor speaks. Typing and touch work.
          </li>
        )}
      </ul>
      <div class="ws-more">
        <Add kind="InferenceEngine" label="Add an engine" />
        <Add kind="TTSEngine" label="Add a voice engine" />
      </div>
      <h2>Machines</h2>
      {hosts.map((host) => (
        <HostCard key={host.name} host={host} />
      ))}
      {machines.value && hosts.length === 0 && <p class="empty">No machine has reported yet.</p>}
    </div>
  );
}

function EngineRow({ engine }: { engine: Engine }) {
  const { kind, name, role, model, place, problem, active, answering } = engine;
  const [tone, state] = answering ? ["good", "Answering"] : active ? ["bad", "Not answering"] : ["", "Not in use"];
  return (
    <li>
      <a href={entryOf(kind, name) && addressOf(engine)}>
        <span>
          <strong>{spell(name)}</strong>
          <small>{[role && choiceOf("role", role), model, place].filter(Boolean).join(" · ")}</small>
          {problem && (
            <small class="ws-bad">
              <Prose text={sentence(problem)} />
            </small>
          )}
        </span>
        <b class="ws-tag" data-tone={tone}>
          {state}
        </b>
        {entryOf(kind, name) && <ChevronRight />}
      </a>
    </li>
  );
}

function HostCard({ host }: { host: Host }) {
  const facts = [
    host.cores > 0 && count(host.cores, "core"),
    host.load !== undefined && `load ${host.load.toFixed(1)}`,
  ];
  return (
    <section class="ws-card ws-padded" aria-label={host.name}>
      <div class="ws-split">
        <div>
          <h3>{host.name}</h3>
          <p class="small">{facts.filter(Boolean).join(" · ")}</p>
        </div>
        <b class="ws-tag" data-tone={host.healthy ? "good" : "bad"}>
          {host.healthy ? "Healthy" : "Needs attention"}
        </b>
      </div>
      {host.problems.map((it) => (
        <Note key={it} icon={CircleAlert} urgent>
          <Prose text={sentence(it)} />
        </Note>
      ))}
      <Usage label="Memory" space={host.memory} />
      <Usage label="Disk" space={host.disk} />
      {host.cards.map((card) => (
        <CardMemory key={card.name} card={card} />
      ))}
      {host.cards.length === 0 && <p class="small">No graphics card is reported.</p>}
    </section>
  );
}

function used({ totalMib, usedMib }: Space): string {
  return usedMib === undefined ? gibibytes(totalMib) : `${gibibytes(usedMib)} of ${gibibytes(totalMib)} in use`;
}

function Usage({ label, space }: { label: string; space: Space | undefined }) {
  if (!space?.totalMib) return null;
  return (
    <div class="ws-usage">
      <p class="ws-split">
        {label} <span class="small">{used(space)}</span>
      </p>
      {space.usedMib !== undefined && (
        <div class="ws-meter">
          <i style={{ width: `${(100 * space.usedMib) / space.totalMib}%` }} />
        </div>
      )}
    </div>
  );
}

function CardMemory({ card }: { card: Card }) {
  const total = card.memory?.totalMib ?? 0;
  const promised = card.shares.reduce((sum, it) => sum + it.mib, 0);
  const tint = (at: number) => `var(--color-${TINTS[at % TINTS.length]})`;
  return (
    <div class="ws-usage">
      <p class="ws-split">
        {card.model || card.name} <span class="small">{card.memory && used(card.memory)}</span>
      </p>
      <div class="ws-meter" data-tall="true">
        {card.shares.map(({ engine, mib }, at) => (
          <i key={engine} style={{ width: `${(100 * mib) / Math.max(total, promised)}%`, background: tint(at) }} />
        ))}
      </div>
      <ul class="ws-legend" aria-label={`Memory set aside on ${card.model || card.name}`}>
        {card.shares.map(({ engine, mib }, at) => (
          <li key={engine}>
            <i style={{ background: tint(at) }} /> {spell(engine)} {gibibytes(mib)}
          </li>
        ))}
        <li class={promised > total ? "ws-bad" : "small"}>
          {promised > total
            ? `${gibibytes(promised - total)} too much`
            : `${gibibytes(total - promised)} not set aside`}
        </li>
      </ul>
      {card.problem && (
        <Note icon={CircleAlert} urgent>
          <Prose text={sentence(card.problem)} />
        </Note>
      )}
    </div>
  );
}
