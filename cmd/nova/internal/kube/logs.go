package kube

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
)

// PrintLogs writes the last lines of each of the household's pods, after its name. It needs no
// workload to answer, and one pod that has no log does not hide the others'.
func PrintLogs(ctx context.Context, target Target, out io.Writer, last int, follow bool) error {
	h, err := open(target)
	if err != nil {
		return err
	}
	address := h.core(h.Namespace, "pods")
	address.RawQuery = url.Values{"labelSelector": {"app.kubernetes.io/name=nova"}}.Encode()
	var pods struct{ Items []pod }
	if err := h.get(ctx, address, &pods); err != nil {
		return fmt.Errorf("list the pods: %w", err)
	}
	if len(pods.Items) == 0 {
		return fmt.Errorf("the namespace %q has no pod of Nova's; kubectl get households --all-namespaces lists the households", h.Namespace)
	}
	var reading sync.WaitGroup
	var writing sync.Mutex
	failures := make([]error, len(pods.Items))
	for i, p := range pods.Items {
		reading.Go(func() {
			failures[i] = h.readLog(ctx, p.Metadata.Name, last, follow, func(line string) {
				writing.Lock()
				defer writing.Unlock()
				fmt.Fprintf(out, "%s: %s\n", p.Metadata.Name, line)
			})
		})
		if !follow {
			reading.Wait()
		}
	}
	if reading.Wait(); errors.Is(ctx.Err(), context.Canceled) {
		return nil
	}
	return errors.Join(failures...)
}

func (h *Household) readLog(ctx context.Context, name string, last int, follow bool, receive func(line string)) error {
	if !follow {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, requestTimeout)
		defer cancel()
	}
	address := h.core(h.Namespace, "pods", name, "log")
	address.RawQuery = url.Values{"tailLines": {strconv.Itoa(last)}, "follow": {strconv.FormatBool(follow)}}.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	response, err := h.client.Do(request)
	if err != nil {
		return fmt.Errorf("read the log of %s: %w", name, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		body, _ := io.ReadAll(response.Body)
		return fmt.Errorf("read the log of %s: %w", name, refusal(response, body))
	}
	for lines := bufio.NewReader(response.Body); ; {
		line, err := lines.ReadString('\n')
		if line != "" {
			receive(strings.TrimSuffix(line, "\n"))
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("read the log of %s: %w", name, err)
		}
	}
}
