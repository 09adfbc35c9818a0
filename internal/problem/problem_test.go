package problem_test

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"nova.home.arpa/nova/internal/problem"
)

func TestTheManualListsEveryReason(t *testing.T) {
	manual, err := os.ReadFile("../../docs/api.md")
	if err != nil {
		t.Fatal(err)
	}
	listed := regexp.MustCompile("(?m)^\\| `[A-Z_]+` \\| \\d+ \\| \\d+ \\|").FindAllString(string(manual), -1)
	var want []string
	for _, reason := range problem.All() {
		want = append(want, fmt.Sprintf("| `%s` | %d | %d |", reason.Name, reason.HTTP, reason.Code))
	}
	slices.Sort(listed)
	if slices.Sort(want); !slices.Equal(listed, want) {
		t.Errorf("docs/api.md has\n%q, want\n%q", listed, want)
	}
}

func TestEveryErrorHasAReason(t *testing.T) {
	for _, reason := range problem.All() {
		if sent := status.Convert(reason.After(time.Minute, "words")).Proto(); problem.Of(status.ErrorProto(sent)) != reason || problem.Wait(status.ErrorProto(sent)) != time.Minute {
			t.Errorf("%s did not survive as %v", reason.Name, sent)
		}
	}
	for err, want := range map[error]problem.Reason{
		status.Error(codes.NotFound, ""): problem.NotFound, status.Error(codes.ResourceExhausted, ""): problem.LimitReached,
		status.Error(codes.DataLoss, ""): problem.Internal, errors.New("plain"): problem.Internal,
	} {
		if got := problem.Of(err); got != want {
			t.Errorf("%v has the reason %s, want %s", err, got.Name, want.Name)
		}
	}
}
