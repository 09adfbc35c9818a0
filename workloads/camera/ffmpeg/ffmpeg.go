// Package ffmpeg runs FFmpeg on one camera, and hands over its video in pieces.
package ffmpeg

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	camerav1 "nova.home.arpa/nova/api/proto/nova/camera/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

const (
	// stillRate is the frame rate of video made from stills. At one a second, browsers stall.
	stillRate = 4
	// longestStill is how long one still may stand for. A longer wait ends the run, and so shows as a gap.
	longestStill  = 6 * time.Second
	maxStillBytes = 16 << 20
)

// Hopeless is a failure that a restart will not mend.
type Hopeless struct{ Reason error }

func (h Hopeless) Error() string { return h.Reason.Error() }

// Job is one run of FFmpeg.
type Job struct {
	// Program comes from Find.
	Program                 string
	URL, Username, Password string
	// Stills, with the First of them, takes the place of a URL.
	Stills   func(context.Context) (*camerav1.Still, error)
	First    *camerav1.Still
	Encoding v1.CameraEncoding
}

// Output receives what FFmpeg makes. Still gets JPEG pictures of an RTSP stream, while Fragment may be running.
type Output interface {
	Fragment(Fragment)
	Still([]byte)
}

// Find returns FFmpeg's path.
func Find() (string, error) {
	path, err := exec.LookPath("ffmpeg")
	if err != nil {
		return "", errors.New("the program ffmpeg is not installed where Nova runs")
	}
	return path, nil
}

// Run returns once FFmpeg has gone, with the context's cause or a speakable clause that holds no
// credentials. It is never nil.
func (j Job) Run(ctx context.Context, out Output) error {
	var script string
	if j.Stills == nil {
		var err error
		if script, err = j.script(); err != nil {
			return err
		}
	}
	// Linux kills the child when the thread that started it ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	stills, stillsEnd, err := os.Pipe()
	if err != nil {
		return fmt.Errorf("start FFmpeg: %w", err)
	}
	defer stills.Close()
	var complaints tail
	command := exec.CommandContext(ctx, j.Program, j.arguments()...)
	command.Stderr, command.ExtraFiles, command.SysProcAttr = &complaints, []*os.File{stillsEnd}, childAttributes()
	// A report would be a file with the password in it.
	command.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "FFREPORT=") })
	input, inputErr := command.StdinPipe()
	video, videoErr := command.StdoutPipe()
	if err = errors.Join(inputErr, videoErr); err == nil {
		err = command.Start()
	}
	_ = stillsEnd.Close() // FFmpeg has its own.
	if err != nil {
		return fmt.Errorf("start FFmpeg: %w", err)
	}

	var helpers sync.WaitGroup
	helpers.Go(func() { readStills(stills, out.Still) })
	helpers.Go(func() {
		defer input.Close()
		if j.Stills == nil {
			_, _ = io.WriteString(input, script) // An FFmpeg that has gone says why itself.
		} else if err := j.feed(ctx, input); err != nil {
			stop(err)
		}
	})
	if err := split(video, out.Fragment); err != nil {
		stop(err)
	}
	exit := command.Wait()
	cause := context.Cause(ctx)
	stop(nil)
	helpers.Wait()
	if cause != nil {
		return cause
	}
	return j.explain(string(complaints), exit)
}

// feed writes a fresh still each second, as often as it takes for the video to keep time.
func (j Job) feed(ctx context.Context, input io.Writer) error {
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	still, began, frames := j.First, time.Now(), 0
	for {
		for ; frames <= int(time.Since(began)*stillRate/time.Second); frames++ {
			if _, err := input.Write(still.GetImage()); err != nil {
				return nil // An FFmpeg that has gone says why itself.
			}
		}
		patience, cancel := context.WithTimeout(ctx, longestStill)
		var err error
		for still = nil; still == nil && patience.Err() == nil; {
			select {
			case <-tick.C:
				still, err = j.Stills(patience)
			case <-patience.Done():
			}
		}
		cancel()
		switch {
		case still == nil && err != nil:
			return err
		case still == nil:
			return errors.New("no picture came in time")
		case still.GetMediaType() != j.First.GetMediaType():
			return errors.New("its pictures changed format")
		}
	}
}

func readStills(from io.Reader, receive func([]byte)) {
	// FFmpeg would block on a pipe that nobody reads.
	defer func() { _, _ = io.Copy(io.Discard, from) }()
	parts := multipart.NewReader(from, "ffmpeg")
	for {
		part, err := parts.NextPart()
		if err != nil {
			return
		}
		length, err := strconv.Atoi(part.Header.Get("Content-Length"))
		if err != nil || length < 0 || length > maxStillBytes {
			return
		}
		image := make([]byte, length)
		if _, err := io.ReadFull(part, image); err != nil {
			return
		}
		receive(image)
	}
}
