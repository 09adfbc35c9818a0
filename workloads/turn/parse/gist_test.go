package parse

import (
	"strings"
	"testing"
)

func TestTheCalendarIsAskedAboutInAnyOrder(t *testing.T) {
	meanings{
		"?events 03-05": `which appointments have we got lined up for Friday | on Friday, is there much in the diary | Friday's meetings
			| talk me through the family calendar for Friday | am I booked on Friday between two and four | I'd like to know what's planned from 3 to 4 on Friday`,
		"?events 03-03 afternoon": "how is tomorrow afternoon's diary looking",
		"?events 04-01 to 04-30":  "which events have we got in April",
		"?events 02-26":           "what appointments were there on Friday",
		"?next_event 03-03":       "what's the earliest appointment I have tomorrow",
		"?event Mark 03-05":       "have we got an appointment with Mark on Friday",
		"?event school play":      "search the diary for the school play | does the calendar mention the school play",
		"?event swimming 03-05":   "do we have swimming on Friday",
		"cannot read_only":        "move Friday's appointment to Monday | book an appointment with the vet | take the picnic off the calendar | the picnic has to be added to the diary",
		"": `I have an appointment tomorrow | the meeting is on Friday | I need a meeting with Jo | set the lights for the meeting | how is an event booked
			| are you busy on Friday | what's in Jo's calendar | how do I add an event`,
	}.checkIn(t, "snug", Memory{})
}

func TestRemindersAndListsAreAskedAboutInAnyOrder(t *testing.T) {
	meanings{
		"?reminders":                           "run through our reminder list | which reminders are still pending | what did we tell you to remember",
		"?reminders pay the electricity man":   "did we make a reminder to pay the electricity man",
		"?reminders 03-03":                     "tomorrow's reminders, please",
		"?due":                                 "show me the overdue reminders",
		"?items shop":                          "read out what we added to the shopping list | I'd like to hear everything on the grocery list | check to see whether oats are on the list",
		"shop.add_item=egg timer":              "add egg timer to the shopping list",
		"shop.add_item=everything bagels":      "put everything bagels on the list",
		"shop.remove_item=oats":                "you can take oats off the list | we don't want oats on the list",
		"cannot whole_list":                    "empty the shopping list | take everything off the list | start a new list for camping | delete the list of groceries",
		"offer shop.add_item=teabags":          "we need more teabags | there are no teabags left | we need to buy teabags",
		"arc.brightness=70 wall.brightness=70": "we need more light",
	}.checkIn(t, "snug", Memory{})
	for _, text := range []string{"we need more time", "we need more information", "they need more teabags", "we don't need more teabags"} {
		if got := meant(text, "snug", Memory{}); strings.Contains(got, "add_item") {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func TestOtherWaysToAskForAReminder(t *testing.T) {
	meanings{
		"remind ring Jo 03-02 17:00": `I must ring Jo at five, remind me | we have to ring Jo, so remind us at five | help me remember to ring Jo at five
			| tell me to ring Jo at five | could I set a reminder to ring Jo at five | make an alert to remind me to ring Jo at five`,
		"ask subject":         "I'd like a reminder",
		"ask when":            "remind me of this",
		"reminder cancel_all": "clear the reminder list",
		"":                    "remind me of when the shop shuts",
	}.checkIn(t, "snug", Memory{})
}

func TestTheWeatherIsAskedAboutInAnyOrder(t *testing.T) {
	meanings{
		"?forecast 03-03":                "what sort of weather should we expect tomorrow | tomorrow's local forecast | should I wear a scarf or gloves tomorrow",
		"?forecast 03-02 to 03-07":       "read me the five day forecast",
		"?forecast rainy 03-06 to 03-07": "are any showers likely over the weekend | will I need wellies for my walk this weekend",
		"?forecast windy 03-03":          "what's the wind like tomorrow",
		"?high 03-05":                    "could it go above 25 degrees on Friday",
		"?weather sky":                   "is it chilly outdoors",
		"cannot elsewhere":               "what's tomorrow's forecast for Lisbon | is it snowing in St Moritz | how's the Oslo weather",
		"":                               "what a windy day | it was sunny yesterday | what's the minimum for my card this month",
	}.checkIn(t, "snug", Memory{})
}

func TestTheHouseIsAskedAboutInAnyOrder(t *testing.T) {
	meanings{
		"?used 03-01 to 03-07": "how much energy have we got through this week | this week's electricity usage",
		"?used 02-01 to 02-28": "what did the electricity come to in February",
		"?hungriest":           "which appliance is hogging the electricity",
		"?price":               "is now a good time to use electricity",
		"?bill":                "how much do we owe for electricity",
		"?climate loft":        "how long until the heating comes on | is there a problem with the heating in the loft",
		"?run_left":            "how long is left on the routine",
		"?run_left morning":    "how much longer will the morning routine take",
		"?runs":                "is there a routine going at the moment",
		"?next_run morning":    "what time is the morning routine scheduled for",
		"":                     "is the electricity bill due | pay the electricity bill | how much energy is in a banana | what's a good workout routine",
	}.checkIn(t, "loft", Memory{})
}

func BenchmarkALongQuestionAboutEveryTopic(b *testing.B) {
	const text = "what is the weather for the meeting about the heating routine and the electricity reminder on my list between two and four tomorrow"
	for b.Loop() {
		meant(text, "snug", Memory{})
	}
}
