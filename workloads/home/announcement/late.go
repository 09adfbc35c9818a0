package announcement

import (
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
)

// ringsWithin is how late something may still ring. After it the news is only spoken, once.
const ringsWithin = 30 * time.Minute

// deliveredAt words an entry for the moment at which it goes out.
func (e entry) deliveredAt(now time.Time) *announcementv1.Announcement {
	late := max(now.Sub(e.due), 0)
	text := e.text
	if late >= time.Minute {
		if strings.TrimRight(text, ".!?") == text {
			text += "."
		}
		text += " That was " + roughly(late) + " ago."
	}
	return &announcementv1.Announcement{
		Id: e.id, Zone: e.zone, Text: text, Rings: e.rings && late <= ringsWithin,
		Late: durationpb.New(late), ExpiresAt: timestamppb.New(e.expires),
	}
}

func roughly(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < 90*time.Second:
		return "a minute"
	case d < 90*time.Minute:
		return fmt.Sprintf("%d minutes", d.Round(time.Minute)/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%d hours", d.Round(time.Hour)/time.Hour)
	default:
		return fmt.Sprintf("%d days", d.Round(day)/day)
	}
}
