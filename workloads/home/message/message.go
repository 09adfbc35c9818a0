// Package message is how any of home's features reaches people who may not be in the room.
package message

import "context"

// To says whom a message is for. Its parts add up.
type To struct {
	// People are Persons, by metadata.name.
	People []string
	Owners bool
	// Everyone includes children, and guests whose access has not ended.
	Everyone bool
}

// Message is plain text. It goes to every account that a Channel lists for those whom it is for.
type Message struct {
	To To
	// Title may be empty.
	Title, Text string
	// Key makes a repeat harmless for a week, across restarts: nobody gets two messages with one key.
	// It may be empty. Begin it with the feature's name.
	Key string
	// Urgent is for danger to life or the house. It takes each service's highest priority, and waits
	// for neither the database nor any other message.
	Urgent bool
}

// Receipt parts those whom a message was for, each by metadata.name and in order.
type Receipt struct {
	// Reached are those for whom an ordinary message is safely queued, or a service took an urgent one.
	Reached []string
	// Unreached are those whom no Channel lists, or for whom no service has yet taken an urgent message.
	Unreached []string
}

// Send returns once an ordinary message is stored. For an urgent one it returns when everyone is
// reached, or each service has been tried, or within five seconds, and Nova goes on trying after that.
// Having no Channel is no error. An error means that an ordinary message was not queued.
type Send func(context.Context, Message) (Receipt, error)
