import { base64Encode } from "@bufbuild/protobuf/wire";
import { Upload } from "lucide-preact";
import { useState } from "preact/hooks";
import { decode, explain, request, sentence } from "../api/http";
import { type ImportBillsResponse, ImportBillsResponseSchema } from "../gen/nova/energy/v1/energy_pb";
import { Sheet } from "../views/parts";
import { BillTable } from "./BillTable";
import { Problem } from "./parts";

/** In base64 it must fit in a request's 1 MiB. */
const MAX_BYTES = 700_000;
const MAX_PROBLEMS = 5;

/** The file's bytes, which Nova decodes, and the answers to its questions so far. */
type Asked = Record<string, string>;

export function ImportBills({ onClose }: { onClose(): void }) {
  const [read, setRead] = useState<{ asked: Asked; preview: ImportBillsResponse }>();
  const [problem, setProblem] = useState("");

  async function send(asked: Asked, preview: boolean): Promise<void> {
    setProblem("");
    try {
      const answer = decode(ImportBillsResponseSchema, await request("energy/bills", { ...asked, preview }));
      if (answer.saved) onClose();
      else setRead({ asked, preview: answer });
    } catch (error) {
      setProblem(explain(error));
    }
  }

  async function choose(input: HTMLInputElement): Promise<void> {
    const file = input.files?.[0];
    // The same file may be chosen again once it has been put right.
    input.value = "";
    if (!file) return;
    setRead(undefined);
    if (file.size > MAX_BYTES) setProblem("This file is over 700 kB, which is too large for a list of bills.");
    else await send({ file: base64Encode(new Uint8Array(await file.arrayBuffer())) }, true);
  }

  const { bills = [], problems = [], questions = [], replaced = 0, currency = "" } = read?.preview ?? {};
  return (
    <Sheet title="Import bills" onClose={onClose}>
      <p class="small">Choose a CSV file with the columns From, To and Amount, and kWh if you have it.</p>
      <label class="button energy-file">
        <Upload /> Choose a file
        <input type="file" accept=".csv,.tsv,.txt" onChange={(event) => choose(event.currentTarget)} />
      </label>
      <Problem text={problem} />
      {problems.slice(0, MAX_PROBLEMS).map((text) => (
        <Problem key={text} text={text} />
      ))}
      {problems.length > MAX_PROBLEMS && <p class="small">And {problems.length - MAX_PROBLEMS} more.</p>}
      {questions.map(({ field, text, answers }) => (
        <fieldset key={field} class="energy-question">
          <legend>{sentence(text)}</legend>
          {answers.map(({ value, label }) => (
            <button
              key={value}
              type="button"
              class="button"
              onClick={() => send({ ...read?.asked, [field]: value }, true)}
            >
              {label}
            </button>
          ))}
        </fieldset>
      ))}
      {read && bills.length > 0 && (
        <>
          <BillTable title="Bills in the file" bills={bills} currency={currency} />
          {replaced > 0 && <p class="small">This replaces {count(replaced)} with the same first day.</p>}
          <button type="button" class="button primary" onClick={() => send(read.asked, false)}>
            Import {count(bills.length)}
          </button>
        </>
      )}
    </Sheet>
  );
}

const count = (bills: number) => (bills === 1 ? "1 bill" : `${bills} bills`);
