// Package mute keeps which microphones are switched off, and until when. It is no device, so that
// nothing that reaches the gate, such as a routine or a model, can end a mute.
package mute

import (
	"context"
	"database/sql"
	"log/slog"
	"reflect"
	"sync"
	"time"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	mutev1 "nova.home.arpa/nova/api/proto/nova/mute/v1"
	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/home/config"
)

// reviewEvery bounds how long a clock that was set, or a disk that has room again, goes unnoticed.
const reviewEvery = time.Minute

// Deps is what the service reads.
type Deps struct {
	House    *latest.Value[*house.House]
	Compiled *latest.Value[*config.Compiled]
	// Report is turn's account of its satellites, and a channel that closes when that changes.
	Report func() (*presencev1.ReportRequest, <-chan struct{})
}

// Service implements MuteService.
type Service struct {
	mutev1.UnimplementedMuteServiceServer
	db   *sql.DB
	deps Deps

	// editing orders the changes to mutes and stored.
	editing sync.Mutex
	mutes   latest.Value[mutes]
	stored  mutes
}

// New reads the stored mutes, which hold from then on.
func New(ctx context.Context, db *sql.DB, deps Deps) (*Service, error) {
	stored, err := load(ctx, db)
	s := &Service{db: db, deps: deps, stored: stored}
	s.mutes.Set(stored)
	return s, err
}

// Muted is what Nova must not listen to under a configuration, and a channel that closes when a mute
// begins or ends.
func (s *Service) Muted(compiled *config.Compiled) (*householdv1.Muted, <-chan struct{}) {
	all, changed := s.mutes.Get()
	layout := s.deps.House.Now().Layout
	return all.inForce(time.Now(), layout, compiled.Spec).orders(layout), changed
}

// Run ends mutes at their time, and stores what comes into a muted zone, until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	for {
		compiled, recompiled := s.deps.Compiled.Get()
		if compiled != nil {
			s.review(ctx, compiled)
		}
		all, changed := s.mutes.Get()
		wait := reviewEvery
		for _, m := range all {
			if compiled != nil && !m.Until.IsZero() {
				wait = min(wait, time.Until(m.Until))
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-recompiled:
		case <-changed:
		case <-time.After(wait):
		}
	}
}

func (s *Service) review(ctx context.Context, compiled *config.Compiled) {
	s.editing.Lock()
	defer s.editing.Unlock()
	all := s.current(compiled)
	if !reflect.DeepEqual(all, s.mutes.Now()) {
		s.mutes.Set(all)
	}
	if err := s.store(ctx, all); err != nil {
		slog.Error("the mutes are not stored; trying again", "error", err)
	}
}

// current is a copy that the caller may change.
func (s *Service) current(compiled *config.Compiled) mutes {
	return s.mutes.Now().inForce(time.Now(), s.deps.House.Now().Layout, compiled.Spec)
}

// store is for a caller that holds editing.
func (s *Service) store(ctx context.Context, all mutes) error {
	if reflect.DeepEqual(all, s.stored) {
		return nil
	}
	err := save(ctx, s.db, all)
	if err == nil {
		s.stored = all
	}
	return err
}
