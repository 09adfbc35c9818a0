import "./energy.css";
import { usePolled } from "../api/polled";
import { GetSummaryResponseSchema } from "../gen/nova/energy/v1/energy_pb";
import { Bills } from "./Bills";
import { History } from "./History";
import { Devices, Figures, PriceNow } from "./Present";
import { Problem } from "./parts";

const POLL_MS = 5_000;

export function Energy() {
  const { value: summary, problem } = usePolled(GetSummaryResponseSchema, "energy", POLL_MS);
  return (
    <>
      <header class="zone-header">
        <div class="titles">
          <h1>Energy</h1>
          {summary && <PriceNow summary={summary} />}
        </div>
      </header>
      <Problem text={problem && summary ? `${problem} These figures are not current.` : problem} />
      {summary?.problems.map((text) => (
        <Problem key={text} text={text} />
      ))}
      {summary?.setUp === false && (
        <p class="empty">
          To see what electricity costs, name your meter in the household's energy settings and add a tariff.
        </p>
      )}
      {summary?.setUp && (
        <div class="energy">
          <Figures summary={summary} />
          <History />
          <Devices summary={summary} />
          <Bills />
        </div>
      )}
    </>
  );
}
