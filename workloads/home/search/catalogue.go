package search

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"sync"
)

// shelf is all that decides whether a search may look at a passage.
type shelf struct {
	kind  Kind
	owner string
}

type entry struct {
	id    int64
	shelf int32
	about about
	// length is the text's, in bytes.
	length            uint16
	embedded, removed bool
}

// catalogue is what a search needs to know of every passage without asking the database: 24 bytes
// for each, and a bit for each dimension of its vector.
type catalogue struct {
	mu sync.RWMutex
	// entries are in order of id. Until complete is set, they are only the first of the database's.
	entries  []entry
	complete bool
	removed  int
	shelves  []shelf
	// signs has width bytes for each entry, from the vectors of this model.
	model string
	width int
	signs []byte
}

const rowsAtOnce = 512

// load reads whatever the catalogue lacks, a few rows at a time.
func (x *Index) load(ctx context.Context) error {
	for !x.catalogue.isComplete() {
		if err := x.loadSome(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (x *Index) loadSome(ctx context.Context) error {
	x.writing.Lock()
	defer x.writing.Unlock()
	c := &x.catalogue
	c.mu.Lock()
	defer c.mu.Unlock()
	var id int64
	if len(c.entries) > 0 {
		id = c.entries[len(c.entries)-1].id
	}
	var on shelf
	var length int
	var opening string
	before := len(c.entries)
	err := each(ctx, x.db, `SELECT id, kind, owner, octet_length(text), substr(text, 1, ?) FROM search_passages WHERE id > ? ORDER BY id LIMIT ?`,
		[]any{openingBytes, id, rowsAtOnce}, []any{&id, &on.kind, &on.owner, &length, &opening}, func() { c.append(id, on, length, aboutOf(on.kind, opening)) })
	c.complete = c.complete || err == nil && len(c.entries)-before < rowsAtOnce
	return err
}

// loadSigns makes the catalogue that of a model. Vectors of any other count as missing.
func (x *Index) loadSigns(ctx context.Context, m *model) error {
	if err := x.load(ctx); err != nil {
		return err
	}
	c, known := &x.catalogue, false
	c.apply(func(c *catalogue) {
		if known = c.model == m.name; !known {
			c.reset((m.dimensions + 7) / 8)
		}
	})
	for id, count := int64(0), rowsAtOnce; !known && count == rowsAtOnce; {
		var vector sql.RawBytes
		var read []func(*catalogue)
		count = 0
		err := each(ctx, x.db, `SELECT id, iif(model = ?, vector, x'') FROM search_vectors WHERE id > ? ORDER BY id LIMIT ?`, []any{m.name, id, rowsAtOnce}, []any{&id, &vector}, func() {
			if count++; len(vector) == m.dimensions {
				id, signs := id, signsOf(vector)
				read = append(read, func(c *catalogue) { c.embed(id, signs) })
			}
		})
		if err != nil {
			return err
		}
		c.apply(read...)
	}
	c.apply(func(c *catalogue) { c.model = m.name })
	return nil
}

func (c *catalogue) isComplete() bool {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.complete
}

// apply is how each of the methods that change the catalogue is called.
func (c *catalogue) apply(changes ...func(*catalogue)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, change := range changes {
		change(c)
	}
	if c.removed > len(c.entries)/4 {
		c.compact()
	}
}

func (c *catalogue) reset(width int) {
	c.model, c.width, c.signs = "", width, make([]byte, width*len(c.entries))
	for i := range c.entries {
		c.entries[i].embedded = false
	}
}

// add leaves a passage to the loading, while that has yet to reach it.
func (c *catalogue) add(id int64, on shelf, length int, whom about) {
	if c.complete {
		c.append(id, on, length, whom)
	}
}

func (c *catalogue) append(id int64, on shelf, length int, whom about) {
	at := slices.Index(c.shelves, on)
	if at < 0 {
		at, c.shelves = len(c.shelves), append(c.shelves, on)
	}
	c.entries = append(c.entries, entry{id: id, shelf: int32(at), about: whom, length: uint16(min(length, math.MaxUint16))})
	c.signs = append(c.signs, make([]byte, c.width)...)
}

func (c *catalogue) find(id int64) (at int, found bool) {
	at, found = slices.BinarySearchFunc(c.entries, id, func(e entry, id int64) int { return cmp.Compare(e.id, id) })
	return at, found && !c.entries[at].removed
}

func (c *catalogue) remove(id int64) {
	if at, found := c.find(id); found {
		c.entries[at].removed = true
		c.removed++
	}
}

func (c *catalogue) embed(id int64, signs []byte) {
	if at, found := c.find(id); found {
		c.entries[at].embedded = true
		copy(c.signs[at*c.width:], signs)
	}
}

func (c *catalogue) compact() {
	entries := make([]entry, 0, len(c.entries)-c.removed)
	signs := make([]byte, 0, cap(entries)*c.width)
	for at, e := range c.entries {
		if !e.removed {
			entries, signs = append(entries, e), append(signs, c.signs[at*c.width:][:c.width]...)
		}
	}
	c.entries, c.signs, c.removed = entries, signs, 0
}

// scope says of each shelf whether a query may look at it.
type scope []bool

func (c *catalogue) scopeOf(query Query) scope {
	open := make(scope, len(c.shelves))
	for at, s := range c.shelves {
		open[at] = slices.Contains(query.Owners, s.owner) && (len(query.Kinds) == 0 || slices.Contains(query.Kinds, s.kind))
	}
	return open
}

func (s scope) has(e entry) bool { return s[e.shelf] && !e.removed }

// Backlog counts the passages that these owners have, and those of them that have no vector yet.
func (x *Index) Backlog(ctx context.Context, owners ...string) (passages, unembedded int, err error) {
	if err := x.load(ctx); err != nil {
		return 0, 0, err
	}
	c := &x.catalogue
	c.mu.RLock()
	defer c.mu.RUnlock()
	open := c.scopeOf(Query{Owners: owners})
	for _, e := range c.entries {
		if open.has(e) {
			if passages++; !e.embedded {
				unembedded++
			}
		}
	}
	return passages, unembedded, nil
}
