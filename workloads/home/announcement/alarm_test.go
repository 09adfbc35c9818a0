package announcement

import (
	"testing"
	"testing/synctest"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
)

func TestAnAlarmNeedsNoDatabase(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service, db := open(t, t.TempDir())
		db.Close()
		if got := watch(t, service, func() { service.Alarm("a", "Smoke.", true) }); len(got) != 1 || !got[0].GetAlarm() || !got[0].GetRings() {
			t.Fatalf("got %v, want the alarm", got)
		}
		if len(watch(t, service)) != 1 || !service.Sounding("a") {
			t.Fatal("a new stream did not get it")
		}
		if _, err := service.Acknowledge(t.Context(), &announcementv1.AcknowledgeRequest{Id: "a"}); err != nil || service.Sounding("a") {
			t.Errorf("it was not ended: %v", err)
		}
	})
}
