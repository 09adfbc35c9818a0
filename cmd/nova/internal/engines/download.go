package engines

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/dustin/go-humanize"
)

const (
	// stallLimit ends a transfer on a link that went quiet without closing.
	stallLimit = 5 * time.Minute
	// attempts counts those in a row that bring no new byte.
	attempts         = 3
	progressInterval = 2 * time.Second
)

var errNotOnHub = errors.New("the hub has no such file; check the model's name, and that it suits the runtime")

// download fills dir with a model's files, and carries on from whatever an earlier call left there.
func download(ctx context.Context, model hubModel, dir string, report func(string)) error {
	hub := strings.TrimSuffix(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	for _, file := range model.files {
		t := transfer{
			url:    fmt.Sprintf("%s/%s/resolve/%s/%s", hub, model.repository, model.revision, file.path),
			path:   filepath.Join(dir, file.path),
			sha256: file.sha256,
			report: report,
		}
		if err := t.run(ctx); err != nil && (!file.optional || !errors.Is(err, errNotOnHub)) {
			return fmt.Errorf("download %s: %w", t.url, err)
		}
	}
	return nil
}

// transfer is the download of one file. Until it is whole, its bytes are in PATH.part, and the hub's
// tag for them is in PATH.etag.
type transfer struct {
	url, path, sha256 string
	report            func(string)
}

func (t transfer) run(ctx context.Context) error {
	if _, err := os.Stat(t.path); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(t.path), 0o755); err != nil {
		return err
	}
	part, err := os.OpenFile(t.path+".part", os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	defer part.Close()

	var furthest int64
	fruitless := 0
	_, err = backoff.Retry(ctx, func() (any, error) {
		err := t.resume(ctx, part)
		if reached, _ := part.Seek(0, io.SeekEnd); reached > furthest {
			furthest, fruitless = reached, 0
		} else if fruitless++; err != nil && fruitless == attempts {
			err = backoff.Permanent(fmt.Errorf("%w; check the internet connection and the free disk space", err))
		}
		return nil, err
	}, backoff.WithMaxElapsedTime(0), backoff.WithBackOff(backoff.NewConstantBackOff(time.Second/4)))
	if errors.Is(err, errNotOnHub) {
		_ = os.Remove(part.Name())
	}
	if err != nil {
		return err
	}
	if err := t.verify(part); err != nil {
		return errors.Join(err, os.Remove(part.Name()))
	}
	_ = os.Remove(t.path + ".etag")
	return os.Rename(part.Name(), t.path)
}

// resume asks for the bytes that part lacks.
func (t transfer) resume(ctx context.Context, part *os.File) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(errors.New("the transfer stalled")) })
	defer stall.Stop()

	have, err := part.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	response, err := t.request(ctx, have)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusPartialContent:
	case http.StatusOK:
		have = 0
		if err := errors.Join(part.Truncate(0), os.WriteFile(t.path+".etag", []byte(response.Header.Get("ETag")), 0o644)); err != nil {
			return err
		}
	case http.StatusRequestedRangeNotSatisfiable:
		return nil
	case http.StatusNotFound:
		return backoff.Permanent(errNotOnHub)
	case http.StatusUnauthorized, http.StatusForbidden:
		return backoff.Permanent(fmt.Errorf("the hub answered %s; check the model's name, or download it yourself and name its folder", response.Status))
	default:
		return fmt.Errorf("the hub answered %s", response.Status)
	}

	meter := &meter{done: have, total: have + response.ContentLength, name: filepath.Base(t.path), report: t.report, stall: stall, reported: time.Now()}
	_, err = io.Copy(io.MultiWriter(io.NewOffsetWriter(part, have), meter), response.Body)
	return err
}

func (t transfer) request(ctx context.Context, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, t.url, nil)
	if err != nil {
		return nil, backoff.Permanent(err)
	}
	request.Header.Set("Accept-Encoding", "identity")
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
		// Without a digest, only the tag keeps two versions of a file from being joined.
		if tag, _ := os.ReadFile(t.path + ".etag"); t.sha256 == "" && len(tag) > 0 {
			request.Header.Set("If-Range", string(tag))
		}
	}
	return http.DefaultClient.Do(request)
}

func (t transfer) verify(part *os.File) error {
	if err := part.Sync(); err != nil || t.sha256 == "" {
		return err
	}
	hash := sha256.New()
	if _, err := part.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if _, err := io.Copy(hash, part); err != nil {
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != t.sha256 {
		return fmt.Errorf("its SHA-256 is %s, not the pinned %s, so it was thrown away; if this recurs, name a revision as MODEL@REVISION", got, t.sha256)
	}
	return nil
}

// meter watches the bytes of a transfer go by.
type meter struct {
	done, total int64
	name        string
	report      func(string)
	stall       *time.Timer
	reported    time.Time
}

func (m *meter) Write(p []byte) (int, error) {
	m.stall.Reset(stallLimit)
	m.done += int64(len(p))
	if time.Since(m.reported) >= progressInterval {
		m.reported = time.Now()
		m.report(fmt.Sprintf("downloading %s: %s of %s", m.name, humanize.Bytes(uint64(m.done)), humanize.Bytes(uint64(max(m.done, m.total)))))
	}
	return len(p), nil
}
