package store_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"nova.home.arpa/nova/workloads/home/store"
)

func TestOnlyOneHomeHoldsTheDatabase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a folder? #1", "nova.db")
	first, err := store.Open(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := store.Open(t.Context(), path); !errors.Is(err, store.ErrInUse) {
		t.Errorf("second open: got %v, want ErrInUse", err)
	}
	first.Close()
	second, err := store.Open(t.Context(), path)
	if err != nil {
		t.Fatalf("open after close: %v", err)
	}
	second.Close()
}

func TestMigrationsKeepRowsAndRefuseANewerDatabase(t *testing.T) {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "nova.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	first := &fstest.MapFile{Data: []byte("-- +goose Up\nCREATE TABLE pets (name TEXT); INSERT INTO pets VALUES ('cat');")}
	second := &fstest.MapFile{Data: []byte("-- +goose Up\nALTER TABLE pets ADD legs INTEGER DEFAULT 4;")}
	older, newer := fstest.MapFS{"1_a.sql": first}, fstest.MapFS{"1_a.sql": first, "2_b.sql": second}
	for _, migrations := range []fstest.MapFS{older, newer, newer} {
		if err := store.Migrate(t.Context(), db, "pets", migrations); err != nil {
			t.Fatal(err)
		}
	}
	var legs int
	if err := db.QueryRow("SELECT sum(legs) FROM pets").Scan(&legs); err != nil || legs != 4 {
		t.Errorf("got %d legs (%v), want 4", legs, err)
	}
	if err := store.Migrate(t.Context(), db, "pets", older); err == nil || !strings.Contains(err.Error(), "newer Nova") {
		t.Errorf("an older Nova got %v, want a refusal", err)
	}
}
