package dialogue

import (
	"maps"
	"slices"
	"sync"
	"time"

	"nova.home.arpa/nova/workloads/turn/model"
	"nova.home.arpa/nova/workloads/turn/parse"
)

const (
	// attention is how long "it" and an open question last, and how long they follow someone to another room.
	attention = time.Minute
	// recollection is how long the last change can be undone, and the model told of past turns.
	recollection = 10 * time.Minute

	maxConversations = 256
	maxHistory       = 6

	// unquoted stands for a foreign reply in the history, or for words said only for their sound.
	unquoted = "…"
)

// conversation is what Nova remembers of one room's turns. Its slices are never changed in place.
type conversation struct {
	parse.Memory
	turnID  string
	at      time.Time
	history []model.Exchange
	undo    reversal
	// idle says that a command since then changed nothing, so that correcting it takes nothing back.
	idle bool
	// reply is the last one. Foreign says that it quotes a calendar, a list, a document or the web, whose words anyone
	// may have written, and which the history therefore keeps from the model.
	reply   string
	foreign bool
	// remembered says that it quotes a memory, and so is not stored.
	remembered bool
	// onlyFor is the person whose own calendar or memory the reply drew on. Nobody else may have it repeated.
	onlyFor string
}

// speaker tells conversations apart: a room's voices share one, and each person who types has their own.
type speaker struct{ zone, principal string }

func speakerOf(u Utterance) speaker {
	if u.typed() {
		return speaker{u.Zone, "typed:" + u.Principal}
	}
	return speaker{zone: u.Zone}
}

type conversations struct {
	mu  sync.Mutex
	all map[speaker]conversation
}

// recall returns what is still fresh of the room's conversation, or of one just held elsewhere.
func (cs *conversations) recall(u Utterance) conversation {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	maps.DeleteFunc(cs.all, func(_ speaker, c conversation) bool { return u.Now.Sub(c.at) > recollection })
	who := speakerOf(u)
	c := cs.all[who]
	if u.Now.Sub(c.at) > attention {
		for other, theirs := range cs.all {
			if other.principal == who.principal && u.Now.Sub(theirs.at) <= attention && theirs.at.After(c.at) {
				c = theirs
				c.Elsewhere = true
			}
		}
	}
	if c.Age = u.Now.Sub(c.at); c.Age > attention {
		c.Memory = parse.Memory{}
	}
	return c
}

func (cs *conversations) remember(u Utterance, c conversation) {
	c.turnID, c.at, c.Elsewhere, c.reply = u.TurnID, u.Now, false, ""
	c.history = append(slices.Clone(c.history[max(0, len(c.history)-maxHistory+1):]), model.Exchange{Heard: u.Text})
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if cs.all == nil {
		cs.all = map[speaker]conversation{}
	}
	cs.all[speakerOf(u)] = c
	if len(cs.all) > maxConversations {
		delete(cs.all, slices.MinFunc(slices.Collect(maps.Keys(cs.all)), func(a, b speaker) int { return cs.all[a].at.Compare(cs.all[b].at) }))
	}
}

// replied completes the turn's record, unless a later turn has taken its place.
func (cs *conversations) replied(u Utterance, reply string) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	if c, known := cs.all[speakerOf(u)]; known && c.turnID == u.TurnID && c.at.Equal(u.Now) {
		if c.history, c.reply = slices.Clone(c.history), reply; c.foreign {
			reply = unquoted
		}
		c.history[len(c.history)-1].Reply = reply
		cs.all[speakerOf(u)] = c
	}
}

func (cs *conversations) forget() {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	cs.all = nil
}
