// Command spine measures a whole household on one host: its start, its memory at rest, and the time
// from a typed command to its service call.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"time"

	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/hack/bench/figures"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

const (
	entities = 500
	commands = 500
	starts   = 3
	// spokenTurns fill the engines' buffers before their memory is read.
	spokenTurns = 5
	rest        = 5 * time.Second
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	// The data goes beside the checkout: the temporary folder may be in memory, where a sync is free.
	dir, err := os.MkdirTemp("bin", "spine-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	simulated := simhouse.New(simhouse.Generated(entities))
	server := httptest.NewServer(simulated)
	defer server.Close()
	token := filepath.Join(dir, "token")
	if err := os.WriteFile(token, []byte(simulated.Token()), 0o600); err != nil {
		return err
	}

	var nova *novaproc.Nova
	var startSeconds []float64
	// The first start may download models, and does not count.
	for range 1 + starts {
		if nova != nil {
			_ = nova.Stop()
		}
		began := time.Now()
		if nova, err = novaproc.Start(ctx, dir, "--home-assistant", server.URL, "--token-file", token); err != nil {
			return err
		}
		if err := nova.AwaitSpeech(ctx); err != nil {
			return errors.Join(err, nova.Stop())
		}
		startSeconds = append(startSeconds, time.Since(began).Seconds())
	}
	defer nova.Kill()

	latencies, err := timeCommands(ctx, nova, simulated)
	if err != nil {
		return err
	}
	if err := talk(ctx, nova); err != nil {
		return err
	}
	time.Sleep(rest)
	novaMiB, novaErr := figures.ResidentMiB(nova.PID())
	speechMiB, speechErr := childrenMiB(nova.PID())
	if err := errors.Join(novaErr, speechErr); err != nil {
		return err
	}
	return figures.Write("spine", map[string]float64{
		"command_p50_ms": figures.Percentile(latencies, 50), "command_p95_ms": figures.Percentile(latencies, 95),
		"nova_mib": novaMiB, "speech_mib": speechMiB, "warm_start_s": figures.Percentile(startSeconds[1:], 100),
	})
}

// timeCommands times each from the caller's side to the house's receipt of the call.
func timeCommands(ctx context.Context, nova *novaproc.Nova, simulated *simhouse.House) ([]float64, error) {
	conn, err := nova.Dial(pki.Turn)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	called := make(chan time.Time, commands)
	simulated.OnCall(func(simhouse.Call) { called <- time.Now() })
	defer simulated.OnCall(func(simhouse.Call) {})
	var latencies []float64
	for i := range commands {
		text := fmt.Sprintf("set the kitchen ceiling light to %d percent", 10+i*7%80)
		began := time.Now()
		response, err := turnv1.NewTurnServiceClient(conn).Say(ctx, &turnv1.SayRequest{Text: text})
		if err != nil {
			return nil, err
		}
		if len(called) != 1 {
			return nil, fmt.Errorf("%q made %d calls: %s", text, len(called), response.GetTurn().GetReply())
		}
		latencies = append(latencies, float64((<-called).Sub(began))/float64(time.Millisecond))
	}
	return latencies, nil
}

// talk has Nova speak replies and then hear them.
func talk(ctx context.Context, nova *novaproc.Nova) error {
	reply := filepath.Join(nova.DataDir, "reply.wav")
	for i := range spokenTurns {
		if result := nova.Run(ctx, "say", "--reply", reply, fmt.Sprintf("set the kitchen ceiling light to %d percent", 91+i*2)); result.Code != 0 {
			return errors.New(result.Stderr)
		}
		var heard turnv1.Turn
		if err := nova.Run(ctx, "say", "--json", "--audio", reply).Decode(&heard); err != nil || heard.GetHeard() == "" {
			return errors.Join(errors.New("nothing was recognised"), err)
		}
	}
	return nil
}

// childrenMiB sums the resident memory of a process's children.
func childrenMiB(parent int) (float64, error) {
	stats, err := filepath.Glob("/proc/[0-9]*/status")
	var total float64
	for _, path := range stats {
		var pid int
		status, _ := os.ReadFile(path) // Other processes come and go.
		if _, err := fmt.Sscanf(path, "/proc/%d/status", &pid); err != nil || !bytes.Contains(status, fmt.Appendf(nil, "\nPPid:\t%d\n", parent)) {
			continue
		}
		resident, err := figures.ResidentMiB(pid)
		if err != nil {
			return 0, err
		}
		total += resident
	}
	if total == 0 {
		return 0, errors.Join(errors.New("no engine was found"), err)
	}
	return total, nil
}
