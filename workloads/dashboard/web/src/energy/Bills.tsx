import { Trash2, Upload } from "lucide-preact";
import { useState } from "preact/hooks";
import { explain, request } from "../api/http";
import { usePolled } from "../api/polled";
import { Right } from "../gen/nova/access/v1/access_pb";
import { type Bill, ListBillsResponseSchema } from "../gen/nova/energy/v1/energy_pb";
import { ensure, withinReach } from "../identity/rights";
import { Sheet } from "../views/parts";
import { BillTable } from "./BillTable";
import { Chart, type Column } from "./Chart";
import { ImportBills } from "./ImportBills";
import { Problem } from "./parts";
import { between, hasGap, money } from "./words";

const POLL_MS = 10 * 60_000;
const MAX_CHARTED = 12;

const months = new Intl.DateTimeFormat(undefined, { month: "short", timeZone: "UTC" });

export function Bills() {
  const { value, problem, refresh } = usePolled(ListBillsResponseSchema, "energy/bills", POLL_MS);
  const [importing, setImporting] = useState(false);
  const [removing, setRemoving] = useState<Bill>();
  const { bills = [], currency = "" } = value ?? {};
  const mayChange = withinReach(Right.CONFIGURE);
  const column = ({ firstDay, lastDay, amount, own }: Bill): Column => ({
    label: months.format((Date.parse(firstDay) + Date.parse(lastDay)) / 2),
    readout: `${between(firstDay, lastDay)}: billed ${money(amount, currency)}, Nova ${money(own?.cost ?? "", currency)}`,
    gap: own !== undefined && hasGap(own),
    bars: [
      { value: Number(amount), look: "billed" },
      { value: Number(own?.cost ?? 0), look: own?.modelled ? "modelled" : "own" },
    ],
  });
  const remover = (bill: Bill) => (
    <button
      type="button"
      class="round quiet"
      aria-label={`Remove the bill for ${between(bill.firstDay, bill.lastDay)}`}
      onClick={async () => (await ensure(Right.CONFIGURE)) && setRemoving(bill)}
    >
      <Trash2 />
    </button>
  );
  const closed = () => {
    setImporting(false);
    setRemoving(undefined);
    refresh();
  };
  return (
    <section class="energy-panel" aria-label="Bills">
      <div class="energy-bar energy-title">
        <h2>Bills</h2>
        {mayChange && (
          <button type="button" class="button" onClick={async () => setImporting(await ensure(Right.CONFIGURE))}>
            <Upload /> Import
          </button>
        )}
      </div>
      <Problem text={problem} />
      {value && bills.length === 0 && (
        <p class="small">Import your retailer's bills to see them beside Nova's own figures.</p>
      )}
      {bills.length > 0 && (
        <>
          <Chart
            paired
            title="Bills beside Nova's figures. The figures follow in a table."
            columns={bills.slice(0, MAX_CHARTED).reverse().map(column)}
            tick={(tick) => money(tick.toFixed(4), currency, { trailingZeroDisplay: "stripIfInteger" })}
          />
          <details>
            <summary>Show every bill</summary>
            <BillTable title="Every bill" bills={bills} currency={currency} action={mayChange ? remover : undefined} />
          </details>
        </>
      )}
      {importing && <ImportBills onClose={closed} />}
      {removing && <Remove bill={removing} onClose={closed} />}
    </section>
  );
}

function Remove({ bill, onClose }: { bill: Bill; onClose(): void }) {
  const [problem, setProblem] = useState("");
  const remove = () =>
    request("energy/bills/delete", { firstDay: bill.firstDay }).then(onClose, (error) => setProblem(explain(error)));
  return (
    <Sheet
      title="Remove this bill?"
      subtitle={<p class="small">{between(bill.firstDay, bill.lastDay)}</p>}
      onClose={onClose}
    >
      <Problem text={problem} />
      <button type="button" class="button primary" onClick={remove}>
        Remove
      </button>
    </Sheet>
  );
}
