import type { ComponentChild } from "preact";
import type { Bill } from "../gen/nova/energy/v1/energy_pb";
import { Modelled, Table } from "./parts";
import { between, caveats, kwh, money, UNKNOWN } from "./words";

interface Props {
  readonly title: string;
  readonly bills: readonly Bill[];
  readonly currency: string;
  /** A control at the end of each row. */
  readonly action?: ((bill: Bill) => ComponentChild) | undefined;
}

export function BillTable({ title, bills, currency, action }: Props) {
  const row = (bill: Bill) => [
    between(bill.firstDay, bill.lastDay),
    <>
      {money(bill.amount, currency)} {bill.importedKwh !== undefined && <small>{kwh(bill.importedKwh)}</small>}
    </>,
    bill.own ? (
      <>
        {money(bill.own.cost, currency)} <Modelled when={bill.own.modelled} />
        {[kwh(bill.own.importedKwh), ...caveats(bill.own)].map((remark) => (
          <small key={remark}>{remark}</small>
        ))}
      </>
    ) : (
      UNKNOWN
    ),
    money(bill.difference, currency, { signDisplay: "exceptZero" }),
    ...(action ? [action(bill)] : []),
  ];
  return (
    <Table
      title={title}
      headings={["Days", "Billed", "Nova", "Difference", ...(action ? [""] : [])]}
      rows={bills.map(row)}
    />
  );
}
