package gpu

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

const (
	// Interval is the time between readings.
	Interval = time.Second
	// sessionLimit starts NVML afresh now and then, because it counts cards only when it starts.
	sessionLimit = 5 * time.Minute
	// restartDelay is the pause after a fault. Starting NVML can cost a second of processor time.
	restartDelay = 3 * time.Second
	// answerLimit allows for waking idle cards on a busy host.
	answerLimit = 30 * time.Second
)

// Stream writes a reading as a line of JSON at each Interval. It ends after a faulty one, and after
// some minutes in any case.
func Stream(ctx context.Context, root string, out io.Writer) error {
	lines := json.NewEncoder(out)
	driver, err := Load(root)
	if err != nil {
		return lines.Encode(Reading{Problem: err.Error()})
	}
	ctx, cancel := context.WithTimeout(ctx, sessionLimit)
	defer cancel()
	for ctx.Err() == nil {
		reading := driver.Read()
		if err := lines.Encode(reading); err != nil || reading.Faulty() {
			return err
		}
		wait(ctx, Interval)
	}
	return nil
}

// Watcher follows a host's cards. NVML runs in a child process, since it can hang on a failed card
// and cannot be loaded a second time after the driver is replaced.
type Watcher struct {
	// Root is the file system in which the driver is, or will be, installed.
	Root string
	// Command is a program that calls Stream, and its arguments.
	Command []string
}

// Run calls report with each reading, one at a time, until ctx ends.
func (w Watcher) Run(ctx context.Context, report func(Reading)) {
	for ctx.Err() == nil {
		if _, err := FindLibrary(w.Root); err != nil {
			report(Reading{Problem: err.Error()})
		} else {
			w.session(ctx, report)
		}
		wait(ctx, restartDelay)
	}
}

func (w Watcher) session(ctx context.Context, report func(Reading)) {
	child := exec.CommandContext(ctx, w.Command[0], w.Command[1:]...)
	child.Stderr = os.Stderr
	out, in, err := os.Pipe()
	if err == nil {
		defer out.Close()
		child.Stdout = in
		err = child.Start()
		in.Close()
	}
	if err != nil {
		report(Reading{Problem: fmt.Sprintf("the card reader could not be started: %v", err)})
		return
	}
	for lines := json.NewDecoder(out); err == nil; {
		var reading Reading
		_ = out.SetReadDeadline(time.Now().Add(answerLimit))
		if err = lines.Decode(&reading); err == nil {
			report(reading)
		}
	}
	if os.IsTimeout(err) {
		// This is said before waiting, because a process that is stuck in the driver may never end.
		report(Reading{Problem: fmt.Sprintf("the NVIDIA driver has not answered for %s: check dmesg, and restart the host", answerLimit)})
		_ = child.Process.Kill()
		_ = child.Wait()
	} else if err := child.Wait(); err != nil && ctx.Err() == nil {
		report(Reading{Problem: fmt.Sprintf("the card reader crashed (%v): check nvidia-smi and dmesg", err)})
	}
}

func wait(ctx context.Context, delay time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(delay):
	}
}
