package home

import (
	"path/filepath"

	"nova.home.arpa/nova/workloads/home/trained"
	"nova.home.arpa/nova/workloads/home/voice"
)

func (h *Home) wireTrained(recorded *voice.Service, options Options) {
	dir := filepath.Join(options.DataDir, "trained")
	if options.Demo {
		// The demo has other recordings, and would erase the household's voices for lack of theirs.
		dir = filepath.Join(options.DataDir, "demo-trained")
	}
	service := trained.New(dir, &h.state.Compiled, recorded.Named)
	h.serve(service, trained.Callers)
	h.account.Judges = append(h.account.Judges, service.Judge)
	h.loops = append(h.loops, service.Run)
}
