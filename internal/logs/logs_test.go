package logs

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/spf13/cobra"
)

func run(t *testing.T, args ...string) (string, error) {
	logger, writer, flags := slog.Default(), log.Writer(), log.Flags()
	defer func() {
		slog.SetDefault(logger)
		slog.SetLogLoggerLevel(slog.LevelInfo)
		log.SetOutput(writer)
		log.SetFlags(flags)
	}()
	root := &cobra.Command{SilenceErrors: true, SilenceUsage: true}
	root.AddCommand(&cobra.Command{Use: "work", RunE: func(command *cobra.Command, _ []string) error {
		Logger().V(5).Info("request")
		Logger().V(1).Info("detail")
		slog.Info("news", "count", 2)
		slog.Warn("trouble")
		fmt.Fprintln(command.ErrOrStderr(), "progress")
		return nil
	}})
	var out strings.Builder
	var err error
	// A bubble's clock stands still while lines are written, so the flush cannot give up.
	synctest.Test(t, func(*testing.T) {
		root.SetErr(&out)
		root.SetArgs(append([]string{"work"}, args...))
		err = Keep(root).Execute()
	})
	return out.String(), err
}

func TestLevelChoosesWhatIsLogged(t *testing.T) {
	for level, want := range map[string]string{"debug": "detail news trouble", "info": "news trouble", "WARN": "trouble", "error": ""} {
		out, err := run(t, "--log-level", level)
		var got []string
		for _, word := range []string{"request", "detail", "news", "trouble"} {
			if strings.Contains(out, word) {
				got = append(got, word)
			}
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s logged %q (%v), want %q", level, got, err, want)
		}
	}
	if _, err := run(t, "--log-level", "loud"); err == nil || !strings.Contains(err.Error(), "error, warn, info, debug") {
		t.Errorf("an unknown level gave %v, want the choices", err)
	}
}

func TestUnderJSONEveryLineIsARecord(t *testing.T) {
	out, err := run(t, "--log-format", "json")
	var messages []string
	for line := range strings.Lines(out) {
		var record struct{ Msg string }
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Errorf("%q: %v", line, err)
		}
		messages = append(messages, record.Msg)
	}
	if got, want := strings.Join(messages, " "), "news trouble progress"; err != nil || got != want {
		t.Errorf("got %q (%v), want %q", got, err, want)
	}
}

func TestAHungReaderHoldsUpNobodyAndLearnsWhatItMissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, writer := io.Pipe()
		var lines *queue
		lines = newQueue(writer, func(count int64) { fmt.Fprintln(lines, "missed", count) })
		fmt.Fprintln(lines, "first")
		synctest.Wait()
		for i := range maxLines + 7 {
			fmt.Fprintln(lines, i)
		}
		lines.flush()

		go func() {
			lines.flush()
			writer.Close()
		}()
		read, _ := io.ReadAll(reader)
		if got, want := string(read), fmt.Sprintf("\n%d\nmissed 7\n", maxLines-1); !strings.HasPrefix(got, "first\n0\n1\n") || !strings.HasSuffix(got, want) {
			t.Errorf("got %.20q…%q, want it to end with %q", got, got[max(0, len(got)-30):], want)
		}
	})
}
