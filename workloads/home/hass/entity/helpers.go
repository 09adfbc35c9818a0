package entity

import (
	"fmt"

	"nova.home.arpa/nova/internal/house"
)

const (
	todoCreate = 1
	todoDelete = 2
	todoUpdate = 4
)

// A scene's or a button's state is the time of its last use, which makes a mark.

func scene(d *description) { d.command(house.Activate, house.Text(d.State), call("turn_on")) }

// Nova cannot see what a button or a script does, so both are sensitive.

func button(d *description) { guard(d.command(house.Press, house.Text(d.State), call("press"))) }

func script(d *description) {
	guard(d.command(house.Activate, house.Text(d.Text("last_triggered")), call("turn_on")))
}

func selector(d *description) {
	d.choice(house.Option, toText(d.State), d.texts("options"), passing[string]("select_option", "option"))
}

func number(d *description) {
	own, shown := d.measuredIn()
	step := d.numberOr("step", 1)
	s := span{shown, convert(d.numberOr("min", 0), own, shown), convert(d.numberOr("max", 100), own, shown), step, step / 4}
	if shown != own {
		s.tolerance = max(s.tolerance, 0.1)
	}
	d.ranged(house.Level, converted(toNumber(d.State), own, shown), s, func(level float64) Call {
		return callWith("set_value", "value", convert(level, shown, own))
	})
}

func textField(d *description) {
	if d.Text("mode") != "password" {
		plainState(d)
	}
	setText(d, "set_value", "value")
}

func moment(d *description) {
	plainState(d)
	setText(d, "set_value", d.Domain())
}

func momentHelper(d *description) {
	plainState(d)
	argument := "datetime"
	switch {
	case d.Attributes["has_date"] == false:
		argument = "time"
	case d.Attributes["has_time"] == false:
		argument = "date"
	}
	setText(d, "set_datetime", argument)
}

func setText(d *description, service, argument string) {
	d.textCommand(house.SetText, house.Text(d.Changed.String()), passing[string](service, argument))
}

func todoList(d *description) {
	d.reading(house.Items, toNumber(d.State), "")
	mark := house.Text(fmt.Sprint(d.State, "/", d.Edits))
	if d.supports(todoCreate) {
		d.textCommand(house.AddItem, mark, passing[string]("add_item", "item"))
	}
	if d.supports(todoUpdate) {
		d.textCommand(house.CompleteItem, mark, func(item string) Call {
			return Call{Service: "update_item", Data: map[string]any{"status": "completed"}, Lookup: FindOpenItem, Text: item}
		})
	}
	if d.supports(todoDelete) {
		d.textCommand(house.RemoveItem, mark, func(item string) Call { return Call{Service: "remove_item", Lookup: FindItem, Text: item} })
	}
}
