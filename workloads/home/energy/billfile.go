package energy

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
	"nova.home.arpa/nova/internal/sheet"
	"nova.home.arpa/nova/workloads/home/energy/tariff"
)

const (
	fromColumn, toColumn, amountColumn, kwhColumn = "From", "To", "Amount", "kWh"
	longestBill                                   = 400
)

var (
	billColumns = []sheet.Column{
		{Name: fromColumn, Required: true, Aliases: []string{"Start", "Start date", "From date", "Date from", "First day", "Period start", "Period from", "Billing period start", "Von"}},
		{Name: toColumn, Required: true, Aliases: []string{"End", "End date", "To date", "Date to", "Last day", "Until", "Period end", "Period to", "Billing period end", "Bis"}},
		{Name: amountColumn, Required: true, Aliases: []string{"Total", "Cost", "Total cost", "Total amount", "Bill amount", "Charges", "Amount due", "Betrag"}},
		{Name: kwhColumn, Aliases: []string{"Usage kWh", "Consumption kWh", "Usage", "Consumption", "Used", "Energy", "Units", "Verbrauch"}},
	}
	dateOrders = map[string]sheet.Order{"": sheet.UnknownOrder, "dmy": sheet.DayFirst, "mdy": sheet.MonthFirst}
	sumRow     = regexp.MustCompile(`(?i)^((grand |sub ?)?totals?|sum|summe|average)\b`)
	// hundredthsHeading is a column of pence or cents, which would be read a hundred times too large.
	hundredthsHeading = regexp.MustCompile(`(?i)[(\[](p|pence|c|ct|cents?)[)\]]`)
	otherEnergy       = regexp.MustCompile(`(?i)\b[mg]wh\b|(^|[(\[_]|[^k] )wh\b`)
)

// readBills reads a file, and puts its problems and questions in the response. An error is about
// the file as a whole.
func readBills(request *energyv1.ImportBillsRequest, response *energyv1.ImportBillsResponse) ([]bill, error) {
	given, valid := dateOrders[request.GetDateOrder()]
	if !valid || !slices.Contains([]string{"", ".", ","}, request.GetDecimalMark()) {
		return nil, errors.New(`the date order must be "dmy" or "mdy", and the decimal mark "." or ","`)
	}
	table, err := readBillTable(request.GetFile())
	if err != nil {
		return nil, err
	}
	order, err := table.DateOrder(given, fromColumn, toColumn)
	if err != nil {
		order = settleOrder(table)
	}
	if order == sheet.UnknownOrder {
		response.Questions = append(response.Questions, &energyv1.Question{
			Field: "date_order", Text: err.Error(), Answers: []*energyv1.Answer{{Value: "dmy", Label: "Day first"}, {Value: "mdy", Label: "Month first"}},
		})
	}
	mark, err := table.DecimalMark(request.GetDecimalMark(), amountColumn, kwhColumn)
	if err != nil {
		response.Questions = append(response.Questions, &energyv1.Question{
			Field: "decimal_mark", Text: err.Error(), Answers: []*energyv1.Answer{{Value: ".", Label: "1,234.56"}, {Value: ",", Label: "1.234,56"}},
		})
	}
	if len(response.GetQuestions()) > 0 {
		return nil, nil
	}
	var bills []bill
	for _, row := range table.Rows {
		read, err := readBill(row, order, mark, response.GetCurrency())
		if err != nil {
			response.Problems = append(response.Problems, fmt.Sprintf("line %d: %v", row.Line, err))
			continue
		}
		bills = append(bills, read)
	}
	response.Problems = append(response.Problems, separate(bills)...)
	return bills, nil
}

func readBillTable(file []byte) (sheet.Table, error) {
	table, err := sheet.Read(file, billColumns...)
	if err != nil {
		return table, err
	}
	// Sums and notes below the bills are not bills.
	table.Rows = slices.DeleteFunc(table.Rows, func(row sheet.Row) bool {
		_, err := sheet.ParseDate(row.Cells[fromColumn], sheet.DayFirst)
		_, otherErr := sheet.ParseDate(row.Cells[fromColumn], sheet.MonthFirst)
		note := row.Cells[toColumn] == "" && row.Cells[amountColumn] == "" && err != nil && otherErr != nil
		return note || sumRow.MatchString(cmp.Or(row.Cells[fromColumn], row.Cells[toColumn]))
	})
	switch {
	case hundredthsHeading.MatchString(table.Headings[amountColumn]):
		err = fmt.Errorf("the column %q is in hundredths; give the amounts as the bill does", table.Headings[amountColumn])
	case otherEnergy.MatchString(table.Headings[kwhColumn]):
		err = fmt.Errorf("the column %q is not in kWh; convert it, or remove it", table.Headings[kwhColumn])
	case len(table.Rows) == 0:
		err = errors.New("there are no bills under the headings")
	case len(table.Rows) > maxBills:
		err = fmt.Errorf("the file has %d rows, and at most %d bills are kept", len(table.Rows), maxBills)
	}
	return table, err
}

// settleOrder picks the only order in which no bill ends before it starts, if there is one.
func settleOrder(table sheet.Table) sheet.Order {
	fits := func(order sheet.Order) bool {
		return !slices.ContainsFunc(table.Rows, func(row sheet.Row) bool { _, err := readDays(row, order); return err != nil })
	}
	switch dayFirst, monthFirst := fits(sheet.DayFirst), fits(sheet.MonthFirst); {
	case dayFirst && !monthFirst:
		return sheet.DayFirst
	case monthFirst && !dayFirst:
		return sheet.MonthFirst
	}
	return sheet.UnknownOrder
}

func readDays(row sheet.Row, order sheet.Order) (tariff.Days, error) {
	from, err := sheet.ParseDate(row.Cells[fromColumn], order)
	to, toErr := sheet.ParseDate(row.Cells[toColumn], order)
	days := tariff.Days{First: tariff.DayOf(from.Time), End: tariff.DayOf(to.Time) + 1}
	switch err = cmp.Or(err, toErr); {
	case err != nil:
	case from.Zoned && from.Hour() != 0:
		err = fmt.Errorf("%q is a moment, whose day depends on the time zone; write only the date", row.Cells[fromColumn])
	case days.End <= days.First:
		err = fmt.Errorf("it ends on %s, before it starts on %s", days.End-1, days.First)
	case days.End-days.First > longestBill || !known(days.First):
		err = fmt.Errorf("%s to %s cannot be one bill; check the years", days.First, days.End-1)
	}
	return days, err
}

func readBill(row sheet.Row, order sheet.Order, mark, currency string) (read bill, err error) {
	if row.Err != nil {
		return read, row.Err
	}
	read.line = row.Line
	if read.Days, err = readDays(row, order); err != nil {
		return read, err
	}
	if row.Cells[amountColumn] == "" {
		return read, errors.New("it has no amount; fill that in, or remove the row")
	}
	amount, unit, err := sheet.ParseNumber(row.Cells[amountColumn], mark)
	if err != nil {
		return read, fmt.Errorf("the amount: %w", err)
	}
	if read.amount = amount; unit != "" && !tariff.IsMoney(unit) {
		return read, fmt.Errorf("%q is not an amount of money; write it as 84.20", row.Cells[amountColumn])
	}
	if named := tariff.CurrencyIn(unit); named != "" && currency != "" && named != currency {
		return read, fmt.Errorf("the amount is in %s, and the household's currency is %s", named, currency)
	}
	if cell := row.Cells[kwhColumn]; !slices.Contains([]string{"", "-", "–", "n/a"}, strings.ToLower(cell)) {
		used, unit, err := sheet.ParseNumber(cell, mark)
		if err != nil || used.IsNegative() || unit != "" && !strings.EqualFold(unit, "kWh") {
			return read, fmt.Errorf("%q is not a number of kWh; write it as 312.5, or leave it empty", cell)
		}
		read.kwh = decimal.NewNullDecimal(used)
	}
	return read, nil
}

// separate gives a day that ends one bill and starts the next to the later one, and names other overlaps.
func separate(bills []bill) (problems []string) {
	byDate := make([]*bill, len(bills))
	for i := range bills {
		byDate[i] = &bills[i]
	}
	slices.SortStableFunc(byDate, func(a, b *bill) int { return cmp.Compare(a.First, b.First) })
	touching := 0
	for i := 1; i < len(byDate); i++ {
		switch earlier, later := byDate[i-1], byDate[i]; {
		case later.First == earlier.End-1 && later.First > earlier.First:
			earlier.End--
			touching++
		case later.First < earlier.End:
			problems = append(problems, fmt.Sprintf("line %d: it overlaps the bill on line %d", later.line, earlier.line))
		}
	}
	// Where every bill ends so, the last does too.
	if touching > 0 && touching == len(byDate)-1 && byDate[touching].End-byDate[touching].First > 1 {
		byDate[touching].End--
	}
	return problems
}
