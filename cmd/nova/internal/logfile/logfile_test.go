package logfile

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestFollowingMissesNoLineWhenTheFileIsReplaced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log, long := In(t.TempDir()), strings.Repeat("x", mostBytes)+"\n"
		fmt.Fprint(log, "too old\nkept\n")
		var out strings.Builder
		ctx, stop := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() { ended <- log.Print(ctx, &out, 1, true) }()
		for _, line := range []string{long, "after one\n", long, "after two\n"} {
			time.Sleep(time.Second)
			fmt.Fprint(log, line)
		}
		time.Sleep(time.Second)
		stop()
		if err := <-ended; err != nil || strings.ReplaceAll(out.String(), long, "long\n") != "kept\nlong\nafter one\nlong\nafter two\n" {
			t.Errorf("got %v and %.40q", err, strings.ReplaceAll(out.String(), long, "long\n"))
		}
		if old, _ := os.ReadFile(log.path + earlier); string(old) != "after one\n"+long {
			t.Errorf("the earlier file begins %.20q, want only the last one kept", old)
		}
	})
}
