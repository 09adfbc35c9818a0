import { CircleAlert } from "lucide-preact";
import { sentence } from "../api/http";

export function Modelled({ when = true }: { when?: boolean | undefined }) {
  return when ? <span class="energy-tag">modelled</span> : null;
}

export function Problem({ text }: { text: string }) {
  return text ? (
    <p class="notice" role="alert">
      <CircleAlert /> {sentence(text)}
    </p>
  ) : null;
}

interface TableProps {
  readonly title: string;
  readonly headings: readonly string[];
  readonly rows: readonly (readonly preact.ComponentChild[])[];
}

/** Its first column names each row. On a narrow screen it scrolls sideways, by keyboard too. */
export function Table({ title, headings, rows }: TableProps) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must take the focus
    <section class="energy-table" aria-label={title} tabIndex={0}>
      <table aria-label={title}>
        <thead>
          <tr>
            {headings.map((heading) =>
              heading ? (
                <th key={heading} scope="col">
                  {heading}
                </th>
              ) : (
                <td key="" />
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map(([name, ...cells], row) => (
            <tr key={row}>
              <th scope="row">{name}</th>
              {cells.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
