package watch

import (
	"slices"
	"time"

	v1 "nova.home.arpa/nova/api/v1"
)

// A habit is known after knownSpells, and is that of the last keptSpells.
const knownSpells, keptSpells = 5, 30

// Habit is how long something has been so, each time that it was.
type Habit struct {
	Minutes []int `json:"minutes"`
}

func (h *Habit) known() bool { return h != nil && len(h.Minutes) >= knownSpells }

// usual is what four spells in five are within.
func (h *Habit) usual() time.Duration {
	if !h.known() {
		return 0
	}
	return time.Duration(slices.Sorted(slices.Values(h.Minutes))[(len(h.Minutes)-1)*4/5]) * time.Minute
}

// spell is one look at whether something is so.
type spell struct {
	watch   v1.WatchName
	subject string
	so      bool
	// unread says that its device cannot be reached, which for a short while changes nothing.
	unread bool
	// habitual spells teach what is usual, unless they are shorter than least.
	habitual bool
	least    time.Duration
	// haste divides the watch's own time, when set.
	haste int
}

// overdue follows a spell, and reports whether it has lasted longer than the watch allows.
func (w *Watcher) overdue(scene Scene, s spell) (lasted time.Duration, due bool) {
	key := Key(s.watch, s.subject)
	lasted, running := w.Spells[key]
	if s.unread && running && w.unread[key] < Together {
		w.unread[key] += scene.Passed
		return lasted, scene.Open(key)
	}
	if delete(w.unread, key); !s.so {
		delete(w.Spells, key)
		if running && s.habitual && lasted >= s.least {
			w.learn(key, lasted)
		}
		return 0, false
	}
	if running {
		lasted += scene.Passed
	}
	w.Spells[key] = lasted
	setting := SettingOf(s.watch, scene.Declared)
	allowed := setting.After
	if setting.Declared.AfterMinutes == 0 {
		allowed = max(allowed/time.Duration(max(s.haste, 1)), 2*w.Habits[key].usual())
	}
	return lasted, scene.Open(key) || float64(lasted) >= float64(allowed)*scene.Patience(key)
}

func (w *Watcher) learn(key string, lasted time.Duration) {
	if w.Habits[key] == nil {
		w.Habits[key] = &Habit{}
	}
	h := w.Habits[key]
	h.Minutes = append(h.Minutes[max(0, len(h.Minutes)-keptSpells+1):], int(lasted/time.Minute))
}
