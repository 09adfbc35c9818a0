package engines

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"nova.home.arpa/nova/internal/pki"
)

const (
	// mostThreads is where more cores stop making these small models faster.
	mostThreads = 4
	// exitTime is how long output may stay open after its process has ended.
	exitTime = 2 * time.Second
)

// serveSpeech is the Runner that installs a speech engine and runs its worker.
func (options Options) serveSpeech(ctx context.Context, spec Spec, report, ready func(string)) error {
	credentials, err := pki.Open(options.TLSDir)
	if err != nil {
		return err
	}
	host, port, err := net.SplitHostPort(options.Listen)
	if err != nil {
		return fmt.Errorf("%w; listen on HOST:PORT or :PORT", err)
	}
	in, err := install(ctx, spec, report)
	if err != nil {
		return err
	}
	in.env = append(in.env, options.env...)
	report("loading " + spec.Model)
	bind := host
	if host == "" {
		host, bind = "localhost", "::"
	}
	return in.run(ctx, spec, func(line string) {
		if _, err := strconv.ParseUint(line, 10, 16); err == nil {
			ready(net.JoinHostPort(host, line))
		}
	}, "serve", "--model="+spec.Model, "--device="+spec.device(), "--precision="+spec.Precision,
		"--threads="+strconv.Itoa(min(runtime.GOMAXPROCS(0), mostThreads)), "--listen="+net.JoinHostPort(bind, port),
		"--tls-dir="+options.TLSDir, "--household="+credentials.Identity().Household)
}

// run runs one of the worker's commands.
func (in installation) run(ctx context.Context, spec Spec, printed func(string), arguments ...string) error {
	return in.runModule(ctx, "nova_speech", printed, append([]string{"--runtime=" + spec.Runtime, "--folder=" + in.model}, arguments...)...)
}

func (in installation) runModule(ctx context.Context, module string, printed func(string), arguments ...string) error {
	// Isolated mode keeps the working directory and PYTHONPATH from shadowing the pinned packages.
	const start = `import runpy, sys; sys.path.insert(0, sys.argv.pop(1)); runpy.run_module(sys.argv.pop(1), run_name="__main__")`
	worker := exec.CommandContext(ctx, in.python, append([]string{"-I", "-c", start, in.source, module}, arguments...)...)
	worker.Env = append(os.Environ(), "OPENBLAS_NUM_THREADS=1", "TOKENIZERS_PARALLELISM=false", "GRPC_VERBOSITY=ERROR", "HF_HUB_OFFLINE=1", "ORT_DISABLE_TELEMETRY=1", "MALLOC_ARENA_MAX=2")
	// PyTorch asks for the user's name as it loads, and a pod's user has none.
	worker.Env = append(worker.Env, "USER="+cmp.Or(os.Getenv("USER"), "nova"))
	worker.Env = append(worker.Env, in.env...)
	// The worker ends when this pipe closes, so it outlives not even a nova that was killed.
	if _, err := worker.StdinPipe(); err != nil {
		return err
	}
	worker.SysProcAttr = childAttributes()
	return RunCommand(worker, printed)
}

// RunCommand passes each line of output to printed, which may be nil. A failure carries the last
// line of the command's error output.
func RunCommand(command *exec.Cmd, printed func(string)) error {
	var complaint string
	stdout, closeStdout := lines(printed)
	// The lines are not logged, since a model's library may print what it was given.
	stderr, closeStderr := lines(func(line string) { complaint = line })
	command.Stdout, command.Stderr, command.WaitDelay = stdout, stderr, exitTime
	err := command.Run()
	closeStdout()
	closeStderr()
	// What a process last said before a signal ended it is seldom the reason.
	if err != nil && complaint != "" && command.ProcessState.Exited() {
		return fmt.Errorf("%s (%w)", complaint, err)
	}
	return err
}

// lines returns a writer that passes on each line that is not blank, and a function that closes it
// and waits for the last.
func lines(each func(string)) (io.Writer, func()) {
	reader, writer := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		for scanner := bufio.NewScanner(reader); scanner.Scan(); {
			if line := strings.TrimSpace(scanner.Text()); line != "" && each != nil {
				each(line)
			}
		}
		_, _ = io.Copy(io.Discard, reader)
	}()
	return writer, func() {
		_ = writer.Close()
		<-done
	}
}
