package energy

import (
	"errors"
	"fmt"
	"slices"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/energy/tariff"
)

func (v view) meterErrors() (all []error) {
	if v.metered() {
		_, err := v.gauge(tariff.Import)
		all = append(all, err)
	}
	if v.ExportMeter != "" {
		_, err := v.gauge(tariff.Export)
		all = append(all, err)
	}
	if v.PowerMeter != "" {
		_, err := v.watts(v.PowerMeter)
		all = append(all, err)
	}
	return all
}

func (v view) priceErrors() []error {
	_, importing := v.livePrice(tariff.Import)
	_, exporting := v.livePrice(tariff.Export)
	return []error{importing, exporting}
}

// problems needs mu.
func (s *Service) problems(v view) (problems []string) {
	all := append(v.meterErrors(), v.priceErrors()...)
	if !v.tariff.Exists() {
		all = append(all, errors.New("no tariff is in use, so costs are unknown; add a Tariff, and if there are several, name one in the household's energy settings"))
	}
	if s.saveError != nil {
		all = append(all, fmt.Errorf("the history cannot be saved, and is kept in memory until it can: %w", s.saveError))
	}
	for _, err := range all {
		if err != nil && !slices.Contains(problems, err.Error()) {
			problems = append(problems, err.Error())
		}
	}
	return problems
}

// Judge fails an object that names a sensor which cannot serve. One that is only away for now is
// no fault of the manifest.
func (s *Service) Judge(verdict *resourcesv1.Verdict) {
	compiled := s.deps.Compiled()
	if compiled == nil {
		return
	}
	var (
		reason string
		found  []error
	)
	// It takes no lock, which could mean waiting for the disk.
	switch verdict.GetKind() {
	case v1.KindHousehold:
		reason, found = "BadMeter", s.viewOf(newSetup(compiled)).meterErrors()
	case v1.KindTariff:
		if v := s.viewOf(newSetup(compiled)); v.tariffName == verdict.GetName() {
			reason, found = "BadPriceSensor", v.priceErrors()
		}
	case v1.KindDevice:
		for i := range compiled.Spec.Devices {
			if device := &compiled.Spec.Devices[i]; device.Spec.Power != nil && device.Spec.Power.Meter != "" && device.Name == verdict.GetName() {
				_, err := s.viewOf(&setup{Compiled: compiled}).watts(device.Spec.Power.Meter)
				reason, found = "BadMeter", []error{err}
			}
		}
	}
	for _, err := range found {
		if _, passing := errors.AsType[outageError](err); err != nil && !passing {
			config.Fail(verdict, reason, "%v", err)
		}
	}
}
