package plan

import (
	"slices"
	"time"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
)

// MemoryOp is something to do with Nova's memory.
type MemoryOp string

// The operations on memory.
const (
	Teach  MemoryOp = "teach"
	Name   MemoryOp = "name"
	Recall MemoryOp = "recall"
	Survey MemoryOp = "survey"
	Forget MemoryOp = "forget"
	Export MemoryOp = "export"
	// Dispute says that Nova was wrong, and not what is right. Insist would overrule a reading.
	Dispute MemoryOp = "dispute"
	Insist  MemoryOp = "insist"
)

// Memory teaches, asks or forgets.
type Memory struct {
	Op MemoryOp
	// Text is a fact, a name, a question or a topic.
	Text string
	// Personal and Shared say whose a fact was asked to be.
	Personal, Shared bool
	// Corrects says that the fact puts Nova right.
	Corrects bool
	// About is the earlier answer that it refers to.
	About Answer
	// A name means Device, in Zone or else Everywhere. Given says that teaching it was the whole request.
	Device, Zone      string
	Everywhere, Given bool
	// From and Until ask what was true then, and Former what was before.
	From, Until time.Time
	Former      bool
	// Found is what memory has already answered, and Also a question to the calendar that follows it.
	Found *memoryv1.ConsultResponse
	Also  *Report
	// Unasked says that nobody plainly asked for it, so it needs a yes. Agreed says that it has had one.
	Unasked, Agreed bool
}

// Answer is what Nova last answered, or was taught.
type Answer struct {
	Question string
	// IDs are the memories in it, and Taught says that they were new.
	IDs    []string
	Taught bool
	// Reading says that it was read from the house or worked out.
	Reading bool
	// Unknown says that Nova had none.
	Unknown bool
	// Person is whose business it was, if not everyone's.
	Person string
}

// Changes reports whether memory would be altered.
func (m *Memory) Changes() bool {
	return m != nil && (m.Op == Teach || m.Op == Name || m.Op == Forget)
}

// Past reports whether the question is about what was.
func (m *Memory) Past() bool { return m.Former || !m.From.IsZero() }

// Drawn says that memories were in the prompt. Person is set if any of them was that person's own.
type Drawn struct{ Person string }

// Reads reports whether the step's answer is read from the house or worked out, and is nobody's say-so.
func (s Step) Reads() bool {
	return s.Query != nil || s.Timer != nil && s.Timer.Op == OpStatus ||
		s.Report != nil && !slices.Contains([]Topic{Event, Events, NextEvent, Reminders, Due, NextReminder}, s.Report.Topic)
}
