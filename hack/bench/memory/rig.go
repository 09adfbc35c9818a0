package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"google.golang.org/grpc"

	documentv1 "nova.home.arpa/nova/api/proto/nova/document/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/workloads/home/store"
)

// rig is a household that is started again and again on one data directory.
type rig struct {
	dir        string
	nova       *novaproc.Nova
	home, turn *grpc.ClientConn
}

// engines says which models a run has. The chat model is a file.
type engines struct {
	embedding bool
	chat      string
}

// restart returns once the engines answer and every fact has its vector.
func (r *rig) restart(ctx context.Context, with engines) (err error) {
	if err := errors.Join(r.stop(), os.RemoveAll(novaproc.ConfigDir(r.dir))); err != nil {
		return err
	}
	// A folder that is gone deletes no engine.
	err = novaproc.Declare(r.dir, "Household", "home", "{}")
	if with.embedding && err == nil {
		err = novaproc.Declare(r.dir, "InferenceEngine", "embedding", fmt.Sprintf("{role: embedding, hosted: {runtime: %s, model: %s}}", runtimes.ONNXEmbedding, runtimes.EmbeddingModel))
	}
	if with.chat != "" && err == nil {
		err = novaproc.Declare(r.dir, "InferenceEngine", "language", fmt.Sprintf("{role: language, hosted: {runtime: llama-server, contextSize: 4096, model: %q}}", with.chat))
	}
	if err != nil {
		return err
	}
	if r.nova, err = novaproc.Start(ctx, r.dir, "--demo", "--no-speech"); err != nil {
		return err
	}
	if r.home, err = r.nova.Dial(pki.Home); err != nil {
		return err
	}
	if r.turn, err = r.nova.Dial(pki.Turn); err != nil {
		return err
	}
	if err := r.nova.AwaitHouse(ctx); err != nil {
		return err
	}
	for {
		status, statusErr := householdv1.NewHouseholdServiceClient(r.home).GetStatus(ctx, &householdv1.GetStatusRequest{})
		index, indexErr := documentv1.NewDocumentServiceClient(r.home).ListDocuments(ctx, &documentv1.ListDocumentsRequest{})
		if err := errors.Join(statusErr, indexErr); err != nil {
			return fmt.Errorf("wait for the engines: %w\n%s", err, r.nova.Output())
		}
		starting := slices.ContainsFunc(status.GetVerdicts(), func(v *resourcesv1.Verdict) bool { return v.GetKind() == "InferenceEngine" && !v.GetReady() })
		// Turn has the house a moment after home has.
		heard, err := r.say(ctx, "kitchen", "is the freezer on")
		if err == nil && heard.GetTrace().GetEnding() == turnv1.Ending_ENDING_ANSWERED && !starting && index.GetByMeaning() == with.embedding && index.GetWaiting() == 0 {
			return nil
		}
		time.Sleep(500 * time.Millisecond)
	}
}

func (r *rig) stop() error {
	if r.nova == nil {
		return nil
	}
	for _, conn := range []*grpc.ClientConn{r.home, r.turn} {
		if conn != nil {
			conn.Close()
		}
	}
	nova := r.nova
	r.nova = nil
	return nova.Stop()
}

func (r *rig) say(ctx context.Context, zone, text string) (*turnv1.Turn, error) {
	response, err := turnv1.NewTurnServiceClient(r.turn).Say(ctx, &turnv1.SayRequest{Zone: zone, Text: text})
	return response.GetTurn(), err
}

// sayAndClose gives an answer if Nova asks something back, so that the next case starts afresh.
func (r *rig) sayAndClose(ctx context.Context, zone, text, answer string) (*turnv1.Turn, error) {
	turn, err := r.say(ctx, zone, text)
	if turn.GetTrace().GetEnding() == turnv1.Ending_ENDING_ASKED {
		_, err = r.say(ctx, zone, answer)
	}
	return turn, err
}

// enter stores facts as the workspace does.
func (r *rig) enter(ctx context.Context, sentences []string) error {
	for some := range slices.Chunk(sentences, 1000) {
		request := &memoryv1.CreateMemoriesRequest{}
		for _, sentence := range some {
			request.Drafts = append(request.Drafts, &memoryv1.Draft{Text: sentence})
		}
		created, err := memoryv1.NewMemoryServiceClient(r.home).CreateMemories(ctx, request)
		if err != nil {
			return fmt.Errorf("enter the other facts: %w", err)
		}
		if superseded := created.GetSuperseded(); len(superseded) > 0 {
			return fmt.Errorf("one of the other facts took the place of %q, so there would be too few", superseded[0].GetText())
		}
	}
	return nil
}

// lendVectors gives each passage that has no vector the real one of another. A search takes as long
// whatever the vectors hold, and making 90,000 more would take longer than all the rest.
func (r *rig) lendVectors(ctx context.Context) error {
	if err := r.stop(); err != nil {
		return err
	}
	db, err := store.Open(ctx, filepath.Join(r.dir, "demo.db"))
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `CREATE TEMPORARY TABLE lent AS SELECT model, vector FROM search_vectors;
		INSERT OR IGNORE INTO search_vectors SELECT p.id, model, vector FROM search_passages AS p CROSS JOIN lent ON lent.rowid = 1 + p.id % (SELECT max(rowid) FROM lent)`)
	return errors.Join(err, db.Close())
}
