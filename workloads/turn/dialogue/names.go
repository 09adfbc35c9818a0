package dialogue

import (
	"context"
	"slices"
	"strings"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/speakers"
)

// learnedNames is turn's copy of the names that people have taught. It is immutable.
type learnedNames struct {
	*memoryv1.Names
	index parse.Names
	// personal holds the stems of those that are one person's own.
	personal []string
}

// Learn takes the names as home has them, unless it has newer ones. After anything was forgotten it
// drops the conversations, which may quote it.
func (d *Dialogue) Learn(names *memoryv1.Names) {
	next := learnedNames{Names: names, index: parse.NamesOf(d.lang, names.GetNames())}
	for _, name := range names.GetNames() {
		if name.GetPerson() != "" {
			next.personal = append(next.personal, " "+language.Join(d.lang.Words(name.GetText()))+" ")
		}
	}
	d.learning.Lock()
	defer d.learning.Unlock()
	last := d.names.Now()
	if names.GetVersion() <= last.GetVersion() {
		return
	}
	if names.GetForgotten() > last.GetForgotten() {
		d.Forget()
	}
	d.names.Set(next)
}

// awaitNamer waits for the voice only where the words may be someone's own name for a device.
func (d *Dialogue) awaitNamer(ctx context.Context, u Utterance) {
	personal := d.names.Now().personal
	if u.Voice == nil || len(personal) == 0 {
		return
	}
	said := " " + language.Join(d.lang.Words(u.Text)) + " "
	if slices.ContainsFunc(personal, func(name string) bool { return strings.Contains(said, name) }) {
		u.Voice.Await(ctx, speakers.BeforeActing)
	}
}

// namer is the Person whose own names the words may use, as far as is known now.
func (u Utterance) namer() string {
	switch voice := u.Voice.Now(); {
	case voice.Person != "":
		return voice.Person
	case rpc.IsOwnDevice(u.Principal):
		return rpc.PersonIn(u.Principal)
	}
	return ""
}
