package document

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/search"
	"nova.home.arpa/nova/workloads/home/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// disk stands in for outside, with one folder. A file's text is its revision.
type disk struct {
	outsidev1.ExtractServiceClient
	mu      sync.Mutex
	files   map[string]string
	unknown []string
	failure error
	reads   int
	asked   string
}

func (d *disk) ListFolder(_ context.Context, request *outsidev1.ListFolderRequest, _ ...grpc.CallOption) (*outsidev1.ListFolderResponse, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.asked = request.GetFolder()
	listed := &outsidev1.ListFolderResponse{Unknown: d.unknown}
	for path, text := range d.files {
		listed.Files = append(listed.Files, &outsidev1.FolderFile{Path: path, Revision: text, Fresh: text == "half"})
	}
	return listed, d.failure
}

func (d *disk) ExtractFile(_ context.Context, request *outsidev1.ExtractFileRequest, _ ...grpc.CallOption) (*outsidev1.ExtractFileResponse, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.reads++
	if text := d.files[request.GetPath()]; text == "deadly" {
		return nil, status.Error(codes.Unavailable, "the connection was lost")
	} else if text != "scan" {
		return &outsidev1.ExtractFileResponse{Extract: &outsidev1.Extract{Excerpts: []*outsidev1.Excerpt{{Text: "word " + text}}}}, nil
	}
	return nil, status.Error(codes.InvalidArgument, "it is a scan")
}

func TestAWatchedFolderIsFollowedAndAMissingOneDeletesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		db := must(store.Open(ctx, filepath.Join(t.TempDir(), "nova.db")))
		defer db.Close()
		d := &disk{files: map[string]string{"a.txt": "apple", "car/b.txt": "brake", "c.pdf": "scan"}}
		var compiled latest.Value[*config.Compiled]
		declare := func(folders ...v1.WatchedFolder) {
			spec := &config.Spec{People: []v1.Person{{}}}
			spec.People[0].Name, spec.Household.Spec.Documents = "sam", &v1.DocumentSettings{Folders: folders}
			compiled.Set(&config.Compiled{Spec: spec})
		}
		s := must(New(ctx, db, Deps{Index: must(search.Open(ctx, db)), Compiled: &compiled, Extractor: d, InCluster: true}))
		var running sync.WaitGroup
		running.Go(func() { _ = s.Run(ctx) })
		defer running.Wait()
		defer cancel()
		after := func(change func(), want string) {
			t.Helper()
			d.mu.Lock()
			change()
			d.mu.Unlock()
			time.Sleep(2 * lookEvery)
			synctest.Wait()
			var got []string
			for _, m := range must(s.Index.Search(ctx, search.Query{Text: "word", Owners: []string{search.Household}})) {
				got = append(got, strings.TrimPrefix(m.Text, "word "))
			}
			if slices.Sort(got); strings.Join(got, " ") != want {
				t.Errorf("the household finds %v, want %q", got, want)
			}
		}
		folder := v1.WatchedFolder{Name: "papers", Path: "/house", ClaimName: "nas"}
		after(func() { declare(folder) }, "apple brake")
		if scans := must(s.find(ctx, `problem = 'it is a scan'`)); d.reads != 3 || len(scans) != 1 || d.asked != "/documents/nas/house" {
			t.Errorf("read %d files of %s and noted %v, want each read once and the scan noted", d.reads, d.asked, scans)
		}
		after(func() { d.files["a.txt"], d.files["d.txt"] = "half", "date" }, "apple brake date")
		after(func() { d.files["a.txt"] = "apricot"; delete(d.files, "d.txt") }, "apricot brake")
		after(func() { d.files["e.pdf"] = "deadly" }, "apricot brake")
		reads := d.reads
		if after(func() {}, "apricot brake"); d.reads != reads {
			t.Error("a file that stops outside is still being tried")
		}

		after(func() { d.failure = status.Error(codes.NotFound, "it is not there") }, "apricot brake")
		if loss := s.Loss(); !strings.Contains(loss, "papers") || !strings.Contains(loss, "not there") {
			t.Errorf("the loss is %q", loss)
		}
		after(func() { d.failure, d.unknown = nil, []string{"car"}; delete(d.files, "car/b.txt") }, "apricot brake")
		after(func() { d.unknown = nil }, "apricot")
		if loss := s.Loss(); loss != "" {
			t.Errorf("the loss is still %q", loss)
		}

		// A person's folder lies within it.
		inner := v1.WatchedFolder{Name: "letters", Path: "/house/sam's/", ClaimName: "nas", Person: "sam"}
		after(func() { d.files["sam%27s/f.txt"], d.files["sam%27s.txt"] = "fig", "grape" }, "apricot fig grape")
		after(func() { declare(folder, inner) }, "apricot grape")
		after(func() { declare(folder); delete(d.files, "sam%27s/f.txt"); delete(d.files, "sam%27s.txt") }, "apricot")

		// It becomes one person's while it cannot be read.
		folder.Person = "sam"
		after(func() { d.failure = status.Error(codes.NotFound, "away"); declare(folder) }, "")
		after(func() { d.failure = nil }, "")
		if count, _, _ := s.Index.Backlog(ctx, "sam"); count != 1 {
			t.Errorf("sam has %d passages, want 1", count)
		}
		after(func() { declare() }, "")
		if count, _, _ := s.Index.Backlog(ctx, "sam"); count != 0 || len(must(s.find(ctx, `1`))) != 0 {
			t.Errorf("%d passages outlast their folder", count)
		}
	})
}

func TestAVersionThatWasNotFinishedLeavesTheOneBefore(t *testing.T) {
	ctx := t.Context()
	db := must(store.Open(ctx, filepath.Join(t.TempDir(), "nova.db")))
	defer db.Close()
	deps := Deps{Index: must(search.Open(ctx, db))}
	s := must(New(ctx, db, deps))
	version := func(word string) *outsidev1.Extract {
		extract := &outsidev1.Extract{}
		for i := range 3 * passagesAtOnce {
			extract.Excerpts = append(extract.Excerpts, &outsidev1.Excerpt{Text: fmt.Sprint(word, " ", i)})
		}
		return extract
	}
	notes := record{path: "notes.txt", name: "notes.txt"}
	first := must(s.keep(ctx, notes, version("old")))
	if again := must(s.keep(ctx, notes, version("old"))); again.id != first.id {
		t.Error("the same text was indexed again")
	}
	// The disk fills, and what was begun cannot be taken back either.
	must(db.Exec(`CREATE TRIGGER full BEFORE INSERT ON search_passages WHEN new.text = 'new 40' BEGIN SELECT raise(ABORT, 'full'); END;
		CREATE TRIGGER stuck BEFORE DELETE ON search_passages BEGIN SELECT raise(ABORT, 'full'); END`))
	if _, err := s.keep(ctx, notes, version("new")); err == nil {
		t.Fatal("a version was kept on a full disk")
	}
	must(db.Exec(`DROP TRIGGER stuck`))
	s = must(New(ctx, db, deps))
	if count, _, _ := s.Index.Backlog(ctx, ""); count != 3*passagesAtOnce || must(s.find(ctx, `1`))[0].id != first.id {
		t.Errorf("after a restart there are %d passages, want the first version's alone", count)
	}
}
