package engine

import (
	"path/filepath"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/turn/foreign"
	"nova.home.arpa/nova/workloads/turn/openai"
	"nova.home.arpa/nova/workloads/turn/wyoming"
)

// target is all that a probe depends on. A change to any of it starts a new one.
type target struct {
	protocol, address, secret string
	// load is set for a synthesis engine that must be warmed before it is used.
	load string
	// server is nil unless this is a speech engine in another project's protocol.
	server foreign.Server
}

func (t target) native() bool { return t.server == nil && t.protocol != string(v1.ProtocolOpenAI) }

func (p *Pool) targetOf(engine *householdv1.Engine, address string) target {
	at := target{protocol: engine.GetProtocol(), address: address, secret: engine.GetSecret(), load: engine.GetLoad()}
	switch speaks := engine.GetRole() == Synthesis; {
	case !speaks && engine.GetRole() != Recognition:
	case at.protocol == string(v1.ProtocolWyoming):
		at.server = wyoming.Engine{Address: address, Model: engine.GetModel(), Speaks: speaks}
	case at.protocol == string(v1.ProtocolOpenAI):
		server := openai.Engine{URL: address, Model: engine.GetModel(), Speaks: speaks}
		if at.secret != "" {
			server.KeyFile = filepath.Join(p.SecretsDir, at.secret)
		}
		if speaks {
			server.Voice = p.Settings.Now().GetProfile().GetVoice()
		}
		at.server = server
	}
	return at
}
