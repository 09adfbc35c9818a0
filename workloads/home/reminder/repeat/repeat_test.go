package repeat_test

import (
	"strings"
	"testing"
	"time"

	"nova.home.arpa/nova/workloads/home/reminder/repeat"
)

// start is a Sunday.
var start = time.Date(2027, 1, 31, 9, 0, 0, 0, time.UTC)

func TestRulesInWordsAndTimes(t *testing.T) {
	for typed, want := range map[string]string{
		"Daily":                    "every day: Jan 31, Feb 1, Feb 2",
		"weekends":                 "every Saturday and Sunday: Jan 31, Feb 6, Feb 7",
		"every Thursday and Mon":   "every Monday and Thursday: Feb 1, Feb 4, Feb 8",
		"every 3 weeks on sunday":  "every 3 weeks on Sunday: Jan 31, Feb 21, Mar 14",
		"monthly":                  "every month on the 31st or the last day: Jan 31, Feb 28, Mar 31",
		"FREQ=MONTHLY":             "every month on the 31st: Jan 31, Mar 31, May 31",
		"every 12 hours":           "every 12 hours: Jan 31, Jan 31, Feb 1",
		"FREQ=MONTHLY;BYDAY=-1FR;": "every month on the last Friday: Feb 26, Mar 26, Apr 30",
		"FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1":   "every month on the 30th or the last day: Feb 28, Mar 30, Apr 30",
		"FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1":   "every month on the first weekday: Feb 1, Mar 1, Apr 1",
		"FREQ=YEARLY;BYMONTH=11;BYDAY=4TH":               "every year on the fourth Thursday of November: Nov 25, Nov 23, Nov 22",
		"FREQ=DAILY;BYHOUR=9,21;COUNT=2":                 "every day, 2 times a day, 2 times in all: Jan 31, Jan 31",
		"RRULE:FREQ=WEEKLY;INTERVAL=1;UNTIL=20270207":    "every Sunday until 7 February 2027: Jan 31, Feb 7",
		"FREQ=WEEKLY;INTERVAL=2;BYDAY=SU,MO;WKST=SU":     "every 2 weeks on Monday and Sunday: Jan 31, Feb 1, Feb 14",
		"FREQ=MONTHLY;INTERVAL=3;BYMONTHDAY=-1;COUNT=10": "every 3 months on the last day, 10 times in all: Jan 31, Apr 30, Jul 31",
	} {
		rule, err := repeat.Typed(typed, start)
		if err != nil {
			t.Fatal(err)
		}
		schedule, err := repeat.New(start, rule, time.UTC)
		if err != nil {
			t.Fatal(err)
		}
		// Each time is found from the one before, as the service does.
		days := []string{schedule.Start.Format("Jan 2")}
		for last, found := schedule.Start, true; found && len(days) < 3; {
			found = false
			for next := range schedule.From(last) {
				if found = next.After(last); found {
					last, days = next, append(days, next.Format("Jan 2"))
					break
				}
			}
		}
		if got := schedule.Words() + ": " + strings.Join(days, ", "); got != want {
			t.Errorf("%s gave %q, want %q", typed, got, want)
		}
	}
}

func TestRulesThatWouldFloodHangOrCrashAreRefused(t *testing.T) {
	for rule, want := range map[string]string{
		"FREQ=MINUTELY":                       "once an hour",
		"FREQ=HOURLY;BYMINUTE=0,30":           "once an hour",
		"FREQ=HOURLY;INTERVAL=2;BYHOUR=10":    "never comes",
		"FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30": "never comes",
		"FREQ=DAILY;UNTIL=20260101":           "never comes",
		"FREQ=HOURLY;BYSETPOS=2":              "BYSETPOS",
		"FREQ=MONTHLY;BYDAY=53MO":             "at most five",
		"FREQ=MONTHLY;BYDAY=1MO,TU":           "all of its weekdays",
		"FREQ=YEARLY;BYEASTER=999":            "BYEASTER",
		"FREQ=DAILY;INTERVAL=99999999999":     "interval",
		"FREQ=DAILY;BYHOUR=24":                "can't read",
	} {
		if _, err := repeat.New(start, rule, time.UTC); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", rule, err, want)
		}
	}
}
