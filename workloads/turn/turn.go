// Package turn wires the workload that listens, understands and replies. It keeps nothing durable.
package turn

import (
	"context"
	"net"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	speakerv1 "nova.home.arpa/nova/api/proto/nova/speaker/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/doctor"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/telemetry"
	"nova.home.arpa/nova/workloads/turn/dialled"
	"nova.home.arpa/nova/workloads/turn/dialogue"
	"nova.home.arpa/nova/workloads/turn/duck"
	"nova.home.arpa/nova/workloads/turn/engine"
	"nova.home.arpa/nova/workloads/turn/esphome"
	"nova.home.arpa/nova/workloads/turn/machine"
	"nova.home.arpa/nova/workloads/turn/room"
	"nova.home.arpa/nova/workloads/turn/speakers"
	"nova.home.arpa/nova/workloads/turn/wyoming"
)

var callers = rpc.Callers{
	doctorv1.ExaminationService_Examine_FullMethodName: {pki.Dashboard, pki.CLI, pki.Doctor},

	turnv1.TurnService_Say_FullMethodName:               {pki.Dashboard, pki.CLI},
	turnv1.TurnService_StreamSay_FullMethodName:         {pki.Dashboard, pki.CLI},
	speakerv1.EnrolmentService_Record_FullMethodName:    {pki.Dashboard},
	satellitev1.SatelliteService_Connect_FullMethodName: {pki.Satellite, pki.Dashboard, pki.CLI},

	voicev1.StudioService_Preview_FullMethodName:        {pki.Dashboard, pki.CLI},
	voicev1.StudioService_TranscribeClip_FullMethodName: {pki.Dashboard, pki.CLI},
}

// Options says how turn reaches home and its engines.
type Options struct {
	Credentials *pki.Credentials
	Home        grpc.ClientConnInterface
	SecretsDir  string
	// ServerOptions add to the gRPC server's own.
	ServerOptions []grpc.ServerOption
	// ReplyListener and ReplyHost say where ESPHome devices fetch their sounds. Neither is needed.
	ReplyListener net.Listener
	ReplyHost     string
}

// Turn is the workload.
type Turn struct {
	// House is turn's own view, which is nil until home has answered.
	House    latest.Value[*house.House]
	Settings latest.Value[*householdv1.Settings]
	Dialogue *dialogue.Dialogue

	options  Options
	engines  *engine.Pool
	speech   *engine.Speech
	speakers *speakers.Recogniser
	ducker   *duck.Ducker
	machine  *machine.Machine
	hub      *room.Hub
	esphome  *esphome.Driver
	dialled  *dialled.Keeper
	wyoming  *wyoming.Server
}

// New wires the workload.
func New(options Options) *Turn {
	t := &Turn{options: options}
	t.engines = &engine.Pool{Credentials: options.Credentials, SecretsDir: options.SecretsDir, Settings: &t.Settings}
	t.speech = engine.NewSpeech(t.engines)
	t.speech.Voices = voicev1.NewVoiceServiceClient(options.Home)
	t.speakers = &speakers.Recogniser{Embed: t.speech.Embed, Home: speakerv1.NewRecognitionServiceClient(options.Home), Settings: &t.Settings}
	t.Dialogue = dialogue.New(dialogue.Deps{Home: options.Home, SecretsDir: options.SecretsDir, Speakers: t.speakers})
	t.ducker = &duck.Ducker{Gate: housev1.NewHouseServiceClient(options.Home), House: &t.House, Settings: &t.Settings}
	t.machine = &machine.Machine{Dialogue: t.Dialogue, Media: t.ducker, House: &t.House, Settings: &t.Settings, Home: householdv1.NewHouseholdServiceClient(options.Home)}
	t.machine.Claim = t.Dialogue.Model().Precedence.Claim
	t.hub = &room.Hub{Speech: t.speech, AsOneReply: engine.AsOneReply, Reader: reader{t}, Speakers: t.speakers, RunTurn: t.machine.Run, Duck: t.ducker.Hold, House: &t.House, Settings: &t.Settings}
	t.esphome = &esphome.Driver{SecretsDir: options.SecretsDir, Listener: options.ReplyListener, Host: options.ReplyHost}
	t.dialled = &dialled.Keeper{Hub: t.hub, Drivers: map[string]dialled.Driver{v1.SatelliteESPHome: t.esphome.Greet, v1.SatelliteWyoming: wyoming.Greet}}
	t.wyoming = &wyoming.Server{Settings: &t.Settings, Speech: t.speech, Vocabulary: reader{t}.Vocabulary, Converse: t.converseAsGuest}
	return t
}

// Run serves until ctx ends.
func (t *Turn) Run(ctx context.Context, listener net.Listener) error {
	defer t.ducker.Wait()
	defer t.speakers.Wait()
	server := rpc.NewServer(t.options.Credentials, callers, t.options.ServerOptions...)
	doctor.Examiner{Checks: t.examine}.Register(server)
	turnv1.RegisterTurnServiceServer(server, &typedService{turn: t})
	satellitev1.RegisterSatelliteServiceServer(server, &satelliteService{turn: t})
	voicev1.RegisterStudioServiceServer(server, &engine.Studio{Speech: t.speech})
	speakerv1.RegisterEnrolmentServiceServer(server, &speakers.Enrolment{Recogniser: t.speakers})
	group, ctx := errgroup.WithContext(ctx)
	telemetry.Offer(ctx, t.gauges)
	group.Go(func() error { return rpc.Serve(ctx, server, listener) })
	group.Go(func() error { return t.engines.Run(ctx) })
	group.Go(func() error { return t.esphome.Serve(ctx) })
	for _, follow := range []func(context.Context){t.followHouse, t.followSettings, t.followRoster, t.followNames, t.followPrompts, t.speech.FollowVoices, t.followAnnouncements, t.followChats, t.report, t.reportPresence, t.dialled.Run, t.wyoming.Run} {
		group.Go(func() error {
			follow(ctx)
			return nil
		})
	}
	return group.Wait()
}

// Ready reports whether turn has learned the house. It stays ready when home goes away, to say so.
func (t *Turn) Ready() bool { return t.House.Now() != nil && t.Settings.Now() != nil }
