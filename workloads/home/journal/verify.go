package journal

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	auditv1 "nova.home.arpa/nova/api/proto/nova/audit/v1"
)

const (
	maxFaults = 20
	// linksAtOnce keeps a verification from holding up the gate, which shares its one connection.
	linksAtOnce = 100
)

// heldLink is a link beside what the journal now holds for its request.
type heldLink struct {
	link
	// superseded is set when a later link has the same request.
	superseded bool
	stored     sql.NullString
}

func scanLink(rows *sql.Rows) (l heldLink, err error) {
	err = rows.Scan(&l.number, &l.requestID, &l.at, &l.content, &l.previous, &l.hash, &l.superseded, &l.stored)
	return l, err
}

// audit walks the chain from its oldest link.
type audit struct {
	report *auditv1.VerifyResponse
	last   link
	// oldest is the first link found, and kept the first that retention says it left.
	oldest, kept int64
	// absent holds the links whose requests are gone, and that no retention has yet accounted for.
	absent []link
}

func (a *audit) fault(format string, args ...any) {
	if len(a.report.GetFaults()) < maxFaults {
		a.report.Faults = append(a.report.Faults, fmt.Sprintf(format, args...))
	}
}

func (l link) request() string {
	return fmt.Sprintf("request %q of %s", l.requestID, time.UnixMicro(l.at).UTC().Format(time.RFC3339))
}

func (a *audit) follow(l heldLink) {
	switch {
	case l.hash != l.computedHash():
		a.fault("link %d was altered", l.number)
	case a.oldest != 0 && (l.number != a.last.number+1 || l.previous != a.last.hash):
		a.fault("link %d does not follow link %d", l.number, a.last.number)
	}
	if a.last = l.link; a.oldest == 0 {
		a.oldest = l.number
	}
	switch {
	case l.requestID == "":
		a.kept, _ = strconv.ParseInt(l.content, 10, 64) // Anything else matches no link.
		a.absent = slices.DeleteFunc(a.absent, func(gone link) bool { return gone.at < l.at })
		a.report.ForgottenBefore = timestamppb.New(time.UnixMicro(l.at))
	case l.superseded:
	case !l.stored.Valid:
		a.absent = append(a.absent, l.link)
	case digest(l.stored.String) != l.content:
		a.fault("%s was altered", l.request())
	default:
		a.report.Entries++
	}
}

// Verify checks that no request was altered, added or removed, other than by retention. Whoever can
// write the database can also compute a new chain, or cut its end off: only an earlier head shows that.
func (j *Journal) Verify(ctx context.Context, head string) (*auditv1.VerifyResponse, error) {
	j.forgetting.Lock()
	defer j.forgetting.Unlock()
	a, found := &audit{report: &auditv1.VerifyResponse{}, kept: 1}, head == ""
	for more := true; more; {
		links, err := collect(ctx, j.db, scanLink, `SELECT number, request_id, at, content, previous, hash,
			EXISTS (SELECT 1 FROM chain later WHERE later.request_id = chain.request_id AND later.number > chain.number),
			(SELECT sealed.content FROM sealed WHERE id = chain.request_id)
			FROM chain WHERE number > ? ORDER BY number LIMIT ?`, a.last.number, linksAtOnce)
		if err != nil {
			return nil, err
		}
		for _, l := range links {
			a.follow(l)
			a.report.Head, found = l.name(), found || l.name() == head
		}
		more = len(links) == linksAtOnce
	}
	if a.oldest != 0 && a.oldest != a.kept {
		a.fault("the chain begins at link %d, and should at link %d", a.oldest, a.kept)
	}
	for _, gone := range a.absent {
		a.fault("%s was removed", gone.request())
	}
	unlinked, err := collect(ctx, j.db, scanText, `SELECT id FROM requests
		WHERE id = '' OR NOT EXISTS (SELECT 1 FROM chain WHERE request_id = id) LIMIT ?`, maxFaults)
	for _, id := range unlinked {
		a.fault("request %q is not in the chain", id)
	}
	number, _, _ := strings.Cut(head, ":")
	if noted, _ := strconv.ParseInt(number, 10, 64); !found && noted < a.kept {
		a.fault("link %d is older than what retention has kept, so it vouches for nothing", noted)
	} else if !found {
		a.fault("the chain no longer holds that head, so it was cut short or rewritten")
	}
	return a.report, err
}
