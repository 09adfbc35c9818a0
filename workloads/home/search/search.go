// Package search is the index that facts, lessons and documents share. It finds passages by their
// words and, with an embedding model, by their meaning, and never looks outside the asker's scope.
package search

import (
	"context"
	"database/sql"
	"embed"
	"io/fs"
	"path"
	"strings"
	"sync"

	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/store"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Kind is the sort of thing that a passage is from. A feature may name kinds of its own.
type Kind string

// The kinds that the search route offers.
const (
	Fact     Kind = "fact"
	Lesson   Kind = "lesson"
	Document Kind = "document"
)

// Household is the owner of whatever is not one person's.
const Household = ""

// Passage is a sentence or a few paragraphs that can be found.
type Passage struct {
	Kind Kind
	// Source is the id of the fact or the document, and Part the passage's place in it, from 0.
	Source string
	Part   int
	// Owner is a Person's metadata.name, or Household.
	Owner string
	// Title is searched with the text: a document's name and heading, or other words for a fact.
	Title string
	// Page counts from 1, and is 0 where there are no pages.
	Page int
	Text string
}

// Query asks for the passages that best answer a text.
type Query struct {
	// Text is a question as it was asked, or a few words. Nothing in it is syntax.
	Text string
	// Owners lists whose passages may be found, such as {Household, "sam"}. With none, nothing is.
	Owners []string
	// Kinds is all of them when empty.
	Kinds []Kind
	// Synonyms also looks for the words that stand for the text's. That raises a match's evidence, so
	// it is for lists that a person reads, and not for choosing an answer.
	Synonyms bool
	// Limit is 5 when 0, and at most MaxLimit.
	Limit int
}

// MaxLimit is the most matches that a search returns.
const MaxLimit = 50

// Match is a passage, with the evidence that it answers the query. Something is always nearest, so
// only a Sure match should be given as an answer with no model to judge it.
type Match struct {
	Passage
	// Score is the sum of the reciprocal ranks by words and by meaning. It only orders.
	Score float64
	// Coverage is the share of the query's words that the passage has, with rare words weighing more.
	Coverage float64
	// Compared says that meanings were compared. Closeness is then about 0 for an unrelated text and
	// about 1 for an answer in other words, whatever the model.
	Compared  bool
	Closeness float64
	// Sure says that the passage is about what was asked. Related is weaker, and enough for a prompt.
	Sure, Related bool
}

// Index holds the passages. It takes no memory while it is empty.
type Index struct {
	db *sql.DB
	// writing keeps the catalogue's changes in the order of the database's.
	writing   sync.Mutex
	catalogue catalogue
	model     latest.Value[*model]
	// unembedded wakes Run, and doubted has it ask the engine again what its model is.
	unembedded, doubted chan struct{}
}

// Open migrates the index's tables.
func Open(ctx context.Context, db *sql.DB) (*Index, error) {
	files, _ := fs.Sub(migrations, "migrations") // The name is valid.
	if err := store.Migrate(ctx, db, "search", files); err != nil {
		return nil, err
	}
	return &Index{db: db, unembedded: make(chan struct{}, 1), doubted: make(chan struct{}, 1)}, nil
}

func wake(sleeper chan<- struct{}) {
	select {
	case sleeper <- struct{}{}:
	default:
	}
}

const headingJoint = " › "

// Titled is the Title of a document's passage. The heading may be empty.
func Titled(document, heading string) string {
	return strings.TrimSuffix(document+headingJoint+heading, headingJoint)
}

// Cited is what a passage's document is called, without its folders, its ending or the heading.
func (p Passage) Cited() string {
	document, _, _ := strings.Cut(p.Title, headingJoint)
	return path.Base(document)
}
