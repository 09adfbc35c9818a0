package trainer

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	trainingv1 "nova.home.arpa/nova/api/proto/nova/training/v1"
	"nova.home.arpa/nova/cmd/nova/internal/engines"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/internal/training"
	"nova.home.arpa/nova/test/e2e/sovits"
)

// shelf is a home whose voices' files each hold their version.
type shelf struct {
	trainingv1.UnimplementedTrainingServiceServer
	versions latest.Value[map[string]string]
}

func (s *shelf) WatchTrained(_ *trainingv1.WatchTrainedRequest, stream trainingv1.TrainingService_WatchTrainedServer) error {
	for versions := range s.versions.All(stream.Context()) {
		_ = stream.Send(&trainingv1.WatchTrainedResponse{Versions: versions})
	}
	return nil
}

func (s *shelf) ReadTrained(request *trainingv1.ReadTrainedRequest, stream trainingv1.TrainingService_ReadTrainedServer) error {
	for _, file := range training.Files {
		_ = stream.Send(&trainingv1.ReadTrainedResponse{Piece: &trainingv1.Piece{File: file, Data: []byte(request.GetVersion())}})
	}
	return nil
}

func TestAnEngineFollowsHomesTrainedVoices(t *testing.T) {
	dir, home := t.TempDir(), &shelf{}
	// The worker gives its voice's weights as its port.
	worker, model := filepath.Join(dir, "worker"), must(sovits.NewModel(t.TempDir()))
	must(0, os.WriteFile(worker, []byte("#!/bin/sh\ncat \"$NOVA_TRAINED\"/robin/gpt.ckpt; echo; exec cat\n"), 0o700))
	t.Setenv("NOVA_ENVIRONMENTS", must(model.Environments(worker)))
	t.Setenv("NOVA_CACHE", t.TempDir())
	options := engines.Options{TLSDir: filepath.Join(dir, "tls")}
	must(0, pki.WriteBundle(options.TLSDir, must(must(pki.NewAuthority(time.Now())).Issue(pki.Identity{Household: "test", Role: pki.Engine}, time.Now()))))

	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	server, listener := grpc.NewServer(), must(net.Listen("tcp", "127.0.0.1:0"))
	trainingv1.RegisterTrainingServiceServer(server, home)
	running.Go(func() { _ = rpc.Serve(ctx, server, listener) })
	conn := must(grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials())))
	defer conn.Close()
	scratch := filepath.Join(dir, "scratch")
	options.Runners = map[string]engines.Runner{runtimes.GPTSoVITS: Speaker(conn, scratch, options)}
	supervisor := engines.NewSupervisor(options)
	supervisor.Want([]engines.Spec{{Runtime: runtimes.GPTSoVITS, Model: string(model)}})
	running.Go(func() { _ = supervisor.Run(ctx) })

	for _, step := range []struct {
		versions map[string]string
		want     string
	}{
		{nil, "waiting for a VoiceTraining"},
		{map[string]string{"robin": "1"}, "[127.0.0.1:1]"},
		{map[string]string{"robin": "2"}, "[127.0.0.1:2]"},
		{nil, "waiting for a VoiceTraining"},
	} {
		home.versions.Set(step.versions)
		var got string
		for routes := range supervisor.Routes().All(ctx) {
			if got = fmt.Sprint(routes[0].GetAddresses(), routes[0].GetProblem()); strings.Contains(got, step.want) {
				break
			}
		}
		if copies := must(filepath.Glob(filepath.Join(scratch, "*", "*"))); !strings.Contains(got, step.want) || len(copies) != len(step.versions) {
			t.Fatalf("got %q with the copies %v, want %q", got, copies, step.want)
		}
	}
}
