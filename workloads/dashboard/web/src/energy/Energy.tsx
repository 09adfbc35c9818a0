import "./energy.css";
import { usePolled } from "../api/polled";
import { Right } from "../gen/nova/access/v1/access_pb";
import { GetSummaryResponseSchema } from "../gen/nova/energy/v1/energy_pb";
import { may } from "../identity/rights";
import { href } from "../views/route";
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
        <p class="empty">To see what electricity costs, Nova needs your meter and the prices from a bill.</p>
      )}
      {summary && !(summary.setUp && summary.price) && may(Right.CONFIGURE) && (
        <p class="energy-setup">
          <a class="button" href={href("workspace", "household")}>
            Choose a meter
          </a>
          <a class="button" href={href("workspace", "tariffs")}>
            Enter your prices
          </a>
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
