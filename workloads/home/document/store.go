package document

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	documentv1 "nova.home.arpa/nova/api/proto/nova/document/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/workloads/home/search"
)

const (
	// maxPassages is for all documents together, and is about 50,000 pages.
	maxPassages = 250_000
	// passagesAtOnce is all that a command can wait behind, as it shares the database's one connection.
	passagesAtOnce = 16
)

var errFull = status.Errorf(codes.ResourceExhausted, "Nova holds at most %d passages of documents, and this one would pass that; forget some first", maxPassages)

type record struct {
	id, person, folder, path, name, revision, digest, format, addedBy, problem string
	bytes, passages, pages                                                     uint32
	readAt                                                                     int64
	forgotten                                                                  bool
}

const columns = `id, person, folder, path, name, revision, digest, format, added_by, problem, bytes, passages, pages, read_at, forgotten`

func (r *record) fields() []any {
	return []any{&r.id, &r.person, &r.folder, &r.path, &r.name, &r.revision, &r.digest, &r.format, &r.addedBy, &r.problem, &r.bytes, &r.passages, &r.pages, &r.readAt, &r.forgotten}
}

func (r *record) proto() *documentv1.Document {
	return &documentv1.Document{
		Id: r.id, Name: r.name, Person: r.person, Folder: r.folder, Format: r.format, Bytes: r.bytes, Passages: r.passages, Pages: r.pages,
		ReadAt: timestamppb.New(time.Unix(r.readAt, 0)), AddedBy: r.addedBy, Problem: r.problem, Forgotten: r.forgotten,
	}
}

func (s *Service) find(ctx context.Context, where string, args ...any) (found []record, err error) {
	rows, err := s.db.QueryContext(context.WithoutCancel(ctx), `SELECT `+columns+` FROM documents WHERE `+where, args...) //nolint:gosec // The clause is this package's own.
	if err != nil {
		return nil, fmt.Errorf("read the documents: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		var r record
		if err := rows.Scan(r.fields()...); err != nil {
			return nil, err
		}
		found = append(found, r)
	}
	return found, rows.Err()
}

// keep stores a version of a document, and then removes the one before, so that a failure loses
// nothing. The extract may be nil. The caller holds s.changing.
func (s *Service) keep(ctx context.Context, r record, extract *outsidev1.Extract) (record, error) {
	r.id, r.readAt = strings.ToLower(rand.Text()), time.Now().Unix()
	if extract != nil {
		r.format, r.bytes, r.pages, r.problem = extract.GetFormat(), extract.GetBytes(), extract.GetPages(), extract.GetOmission()
	}
	passages := passagesOf(r, extract)
	r.passages, r.digest = uint32(len(passages)), digestOf(passages)
	const samePlace = `folder = ? AND path = ? AND person = ?`
	earlier, err := s.find(ctx, `whole AND `+samePlace, r.folder, r.path, r.person)
	if err != nil {
		return r, err
	}
	if len(earlier) == 1 && earlier[0].digest == r.digest {
		r.id = earlier[0].id
		return r, s.write(ctx, r, true)
	}
	var others uint32
	if err := s.db.QueryRowContext(ctx, `SELECT coalesce(sum(passages), 0) FROM documents WHERE whole AND NOT (`+samePlace+`)`, r.folder, r.path, r.person).Scan(&others); err != nil {
		return r, err
	}
	if others+r.passages > maxPassages {
		return r, errFull
	}
	err = s.write(ctx, r, false)
	for some := range slices.Chunk(passages, passagesAtOnce) {
		if err == nil {
			err = s.Index.Put(ctx, some...)
		}
	}
	if err == nil {
		_, err = s.db.ExecContext(ctx, `UPDATE documents SET whole = id = ? WHERE `+samePlace, r.id, r.folder, r.path, r.person)
	}
	return r, errors.Join(err, s.sweep(context.WithoutCancel(ctx)))
}

func (s *Service) write(ctx context.Context, r record, whole bool) error {
	_, err := s.db.ExecContext(ctx, `INSERT OR REPLACE INTO documents (`+columns+`, whole) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, append(r.fields(), whole)...)
	return err
}

func passagesOf(r record, extract *outsidev1.Extract) []search.Passage {
	// What a document is called is often the only place that says what it is about.
	called := strings.Join(strings.Fields(strings.ReplaceAll(strings.TrimSuffix(r.name, path.Ext(r.name)), "_", " ")), " ")
	passages := make([]search.Passage, len(extract.GetExcerpts()))
	for part, excerpt := range extract.GetExcerpts() {
		passages[part] = search.Passage{
			Kind: search.Document, Source: r.id, Part: part, Owner: r.person,
			Title: search.Titled(called, excerpt.GetHeading()), Page: int(excerpt.GetPage()), Text: excerpt.GetText(),
		}
	}
	return passages
}

func digestOf(passages []search.Passage) string {
	digest := sha256.New()
	for _, p := range passages {
		fmt.Fprintf(digest, "%s\x00%d\x00%s\x00", p.Title, p.Page, p.Text)
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// discard removes documents, and counts them. The caller holds s.changing.
func (s *Service) discard(ctx context.Context, where string, args ...any) (int, error) {
	marked, err := s.db.ExecContext(ctx, `UPDATE documents SET whole = 0 WHERE `+where, args...) //nolint:gosec // The clause is this package's own.
	if err != nil {
		return 0, fmt.Errorf("remove documents: %w", err)
	}
	count, _ := marked.RowsAffected() // SQLite always knows.
	return int(count), s.sweep(ctx)
}

// sweep removes every version that is not whole, with its passages.
func (s *Service) sweep(ctx context.Context) error {
	leaving, err := s.find(ctx, `NOT whole`)
	for _, r := range leaving {
		if err == nil {
			err = s.Index.Remove(ctx, search.Document, r.id)
		}
		if err == nil {
			_, err = s.db.ExecContext(ctx, `DELETE FROM documents WHERE id = ?`, r.id)
		}
	}
	if err == nil && len(leaving) > 0 {
		// The log still has the text.
		_, err = s.db.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
	}
	return err
}

// Purge removes a person's documents, and their name from those that they gave the household.
func (s *Service) Purge(ctx context.Context, person string, _ []string) (int, error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	s.purges.Add(1)
	if _, err := s.db.ExecContext(ctx, `UPDATE documents SET added_by = '' WHERE added_by = ?`, person); err != nil {
		return 0, err
	}
	return s.discard(ctx, `person = ?`, person)
}
