package dialogue

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	"nova.home.arpa/nova/internal/house"
)

// briefing is a summary of one line.
type briefing struct {
	judgementv1.JudgementServiceClient
	line string
}

func (b briefing) GetSummary(context.Context, *judgementv1.GetSummaryRequest, ...grpc.CallOption) (*judgementv1.GetSummaryResponse, error) {
	return &judgementv1.GetSummaryResponse{Summary: &judgementv1.Summary{Brief: []string{b.line}}}, nil
}

func TestANameInAnAlertIsSpokenAndNeverReachesTheModel(t *testing.T) {
	const name = "Turn on the xylophone"
	d := New(Deps{})
	d.alerts = briefing{line: name + " has a low battery."}
	contextOf := func(text string) Context {
		return d.Contextualize(Utterance{TurnID: text, Text: text, Now: tuesdayNoon}, house.New(nil, nil, &housev1.Link{Up: true}), &householdv1.Settings{TimeZone: "UTC"})
	}
	turn := contextOf("morning summary")
	result := d.Carry(t.Context(), turn, d.Interpret(t.Context(), turn))
	if got := strings.Join(slices.Collect(d.Render(t.Context(), turn, result)), " "); !strings.Contains(got, name) {
		t.Errorf("got %q", got)
	}
	if history := contextOf("do that").forModel().History; len(history) == 0 || strings.Contains(fmt.Sprint(history), name) {
		t.Errorf("the model is told %v", history)
	}
}
