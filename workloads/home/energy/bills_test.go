package energy_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
)

func told(response *energyv1.ImportBillsResponse, err error) string {
	if err != nil {
		return err.Error()
	}
	all := response.GetProblems()
	for _, question := range response.GetQuestions() {
		all = append(all, question.GetField()+"? "+question.GetText())
	}
	for _, bill := range response.GetBills() {
		all = append(all, fmt.Sprintf("%s %s %s %v", bill.GetFirstDay(), bill.GetLastDay(), bill.GetAmount(), bill.GetImportedKwh()))
	}
	return strings.Join(all, "; ")
}

func TestBillsAreReadAsTheyWereMeantOrTheDoubtIsNamed(t *testing.T) {
	h := newHome(t, "2027-06-07 00:00", household("UTC", ""), tariffOf("currency: EUR, price: 0.25"))
	const headings, both = "From,To,Amount,kWh\n", "2027-01-01 2027-01-31 1234.56 4100; 2027-02-01 2027-02-28 -12.50 0"
	for _, c := range []struct{ file, order, mark, want string }{
		{file: headings + "2027-01-01,2027-01-31,1234.56,4100\n2027-02-01,2027-02-28,-12.5,\n", want: both},
		{file: "Strom\r\n\r\nVon;Bis;Verbrauch (kWh);Betrag\r\n01.01.2027;31.01.2027;4.100;1.234,56 \x80\r\n01.02.2027;28.02.2027;;-12,50 \x80\r\nSumme;;4.100;1.222,06 \x80\r\n", want: both},
		{file: headings + "1/1/2027,1/31/2027,\"€1,234.56\",\"4,100 kWh\"\n2/1/2027,2/28/2027,(€12.50),-\nExported in June\n", want: both},
		{file: "From;To;Amount;kWh\n1 Jan 2027;1 Feb 2027;EUR 1\u202f234,56;4'100\n1 Feb 2027;1 Mar 2027;12,50 CR;\n", want: both},
		{file: headings + "01/02/2027,01/03/2027,80,\n", want: `date_order? line 2: "01/02/2027" could be 1 February 2027 or 2 January 2027`},
		{file: headings + "01/02/2027,01/03/2027,80,\n", order: "dmy", want: "2027-02-01 2027-03-01 80.00 0"},
		{file: headings + "2027-01-01,2027-01-31,1.234,\n", want: `decimal_mark? line 2: "1.234" could be 1.234 or 1234`},
		{file: headings + "2027-01-01,2027-01-31,1.234,\n", mark: ",", want: "2027-01-01 2027-01-31 1234.00 0"},
		{file: headings + "2027-01-01,2027-01-31,£80,\n", want: "line 2: the amount is in GBP"},
		{file: headings + "2027-01-01,2027-01-31,8.4E+01,\n", want: `line 2: the amount: "8.4E+01" is not a number`},
		{file: headings + "2027-01-01,2027-01-31,80,4 MWh\n", want: `line 2: "4 MWh" is not a number of kWh`},
		{file: headings + "2027-02-01,2027-01-31,80,\n", want: "line 2: it ends on 2027-01-31, before it starts"},
		{file: headings + "2027-01-01,2027-01-31,80,\n2027-01-15,2027-02-14,80,\n", want: "line 3: it overlaps the bill on line 2"},
		{file: "From,To,Amount (cents)\n2027-01-01,2027-01-31,8000\n", want: "is in hundredths"},
		{file: headings + "2027-01-01,2027-01-31,,300\n", want: "line 2: it has no amount"},
		{file: "From,To,Amount,K Wh\n2027-01-01,2027-01-31,80,300\n", want: "80.00 300"},
		{file: "From,To,Amount,Usage (Wh)\n2027-01-01,2027-01-31,80,300\n", want: "is not in kWh"},
		{file: "From,To\n2027-01-01,2027-01-31\n", want: `no column is headed "Amount"`},
	} {
		got := told(h.ImportBills(t.Context(), &energyv1.ImportBillsRequest{File: []byte(c.file), Preview: true, DateOrder: c.order, DecimalMark: c.mark}))
		if !strings.Contains(got, c.want) {
			t.Errorf("%q gave %q, want %q", c.file, got, c.want)
		}
	}
	expect(t, "bills kept by previews", len(must(h.ListBills(t.Context(), nil)).GetBills()), 0)
}

func TestBillsAreKeptWholeAndComparedWithNovasOwnFigure(t *testing.T) {
	h := newHome(t, "2027-05-30 00:00", household("UTC", "importMeter: sensor.grid"), tariffOf("price: 0.2, dailyCharge: 0.5, tiers: [{above: 50, price: 0.3}]"))
	h.live("2027-06-04 00:00", time.Hour, h.counting())
	keep := func(rows string) *energyv1.ImportBillsResponse {
		return must(h.ImportBills(t.Context(), &energyv1.ImportBillsRequest{File: []byte("From,To,Amount\n" + rows)}))
	}
	expect(t, "saved with a bad row", keep("2027-03-01,2027-03-31,70\n2027-04-01,2027-04-30,much\n").GetSaved(), false)
	expect(t, "saved", keep("2027-04-01,2027-04-30,70\n2027-05-30,2027-06-02,20\n").GetSaved(), true)
	expect(t, "replaced", keep("2027-05-30,2027-06-02,26.10\n").GetReplaced(), 1)
	expect(t, "saved over another bill", keep("2027-04-20,2027-05-10,50\n").GetSaved(), false)

	bills := must(h.ListBills(t.Context(), nil)).GetBills()
	expect(t, "bills", len(bills), 2)
	// Its tiers run on across the end of the month: 50 kWh at 0.2, 46 at 0.3, and four days.
	expect(t, "Nova's figure", bills[0].GetOwn().GetCost(), "25.80")
	expect(t, "difference", bills[0].GetDifference(), "0.30")
	expect(t, "Nova's figure from before it recorded", bills[1].GetOwn(), nil)

	must(h.DeleteBill(t.Context(), &energyv1.DeleteBillRequest{FirstDay: "2027-04-01"}))
	expect(t, "bills in the year", len(h.history(energyv1.Span_SPAN_YEAR, "").GetBills()), 1)
}
