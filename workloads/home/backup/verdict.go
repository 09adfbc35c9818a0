package backup

import (
	"context"
	"encoding/json"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	backupv1 "nova.home.arpa/nova/api/proto/nova/backup/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

const (
	// startingTime is how long the workload that keeps the schedule may take to report.
	startingTime = 5 * time.Minute
	// takingTime is how late a backup may be before it is overdue.
	takingTime = time.Hour
)

// Report implements BackupService.
func (s *Service) Report(_ context.Context, report *backupv1.ReportRequest) (*backupv1.ReportResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.report = report
	return &backupv1.ReportResponse{}, nil
}

// status is nil without a schedule. It goes by home's own clock, so a workload that hangs on its
// storage, or is gone, still shows.
func (s *Service) status() *v1.BackupStatus {
	compiled, now := s.Compiled.Now(), time.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	if compiled == nil || compiled.Spec.Household.Spec.Backup == nil {
		s.scheduled = time.Time{}
		return nil
	}
	if s.scheduled.IsZero() {
		s.scheduled = now
	}
	settings, due := compiled.Spec.Household.Spec.Backup, s.scheduled
	status := &v1.BackupStatus{}
	if last := s.report.GetLastTaken(); last != nil {
		status.LastTaken = new(metav1.NewTime(last.AsTime()))
		due = last.AsTime().Add(time.Duration(settings.EveryHours) * time.Hour)
	}
	switch {
	case s.onOneHost() && settings.Folder == "":
		status.Problem = "on one host, backups need spec.backup.folder"
	case !s.onOneHost() && settings.ClaimName == "":
		status.Problem = "in a cluster, backups need spec.backup.claimName"
	case s.report.GetProblem() != "":
		status.Problem = "the last backup failed: " + s.report.GetProblem()
	case s.report == nil && now.Sub(s.scheduled) > startingTime:
		status.Problem = "backups have not started; check that their storage can be mounted"
	case now.Sub(due) > takingTime:
		status.Problem = "a backup is overdue; check that its storage answers"
	}
	return status
}

// Judge adds the backups to the Household's status. It stays ready, since it works without them.
func (s *Service) Judge(verdict *resourcesv1.Verdict) {
	if verdict.GetKind() != v1.KindHousehold {
		return
	}
	if status := s.status(); status != nil {
		var household v1.HouseholdStatus
		_ = json.Unmarshal(verdict.GetStatusJson(), &household) // Home wrote it, or it is empty.
		household.Backup = status
		verdict.StatusJson, _ = json.Marshal(household) // It holds only strings, numbers and times.
	}
}

// Loss names no path, since panels show it.
func (s *Service) Loss() string {
	if status := s.status(); status != nil && status.Problem != "" {
		return "Nova is not being backed up; nova status says why."
	}
	return ""
}
