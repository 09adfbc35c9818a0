package esphome_test

import (
	"bytes"
	"context"
	"io"
	"math"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/turn/dialled"
	"nova.home.arpa/nova/workloads/turn/dialled/dialledtest"
	"nova.home.arpa/nova/workloads/turn/esphome"
	"nova.home.arpa/nova/workloads/turn/esphome/esphometest"
	"nova.home.arpa/nova/workloads/turn/esphome/native"
)

type nova struct {
	*dialledtest.Rooms
	keeper *dialled.Keeper
	driver *esphome.Driver
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startDevice(t *testing.T, options esphometest.Options) *esphometest.Device {
	device, err := esphometest.Start(options)
	must(t, err)
	t.Cleanup(device.Close)
	return device
}

func startNova(t *testing.T, driver *esphome.Driver, address, key string) nova {
	driver.SecretsDir = t.TempDir()
	n := nova{driver: driver, Rooms: dialledtest.New(&householdv1.Satellite{Name: "voice", Zone: "hall", Dial: &householdv1.Dial{Protocol: "esphome", Address: address, Secret: "key"}})}
	n.keeper = &dialled.Keeper{Hub: n.Hub, Drivers: map[string]dialled.Driver{"esphome": driver.Greet}}
	n.setKey(t, key)
	dialledtest.Background(t, n.keeper.Run)
	dialledtest.Background(t, func(ctx context.Context) { _ = driver.Serve(ctx) })
	return n
}

func (n nova) setKey(t *testing.T, key string) {
	must(t, os.WriteFile(filepath.Join(n.driver.SecretsDir, "key"), []byte(key+"\n"), 0o600))
}

// awaitHealth waits for a reason, which is empty once connected, and for some words of the problem.
func (n nova) awaitHealth(t *testing.T, reason, problem string) {
	t.Helper()
	dialledtest.Await(t, "the status "+reason+" "+problem, func() bool {
		all := append(n.Health(), n.keeper.Health()...)
		return len(all) == 1 && all[0].GetReason() == reason && strings.Contains(all[0].GetProblem(), problem)
	})
}

func connected(t *testing.T, options esphometest.Options) (nova, *esphometest.Device) {
	t.Parallel()
	device := startDevice(t, options)
	n := startNova(t, &esphome.Driver{}, device.Address, device.Key)
	n.awaitHealth(t, "", "")
	return n, device
}

func (n nova) wantActs(t *testing.T, want ...string) {
	t.Helper()
	if got := n.Acted(); !slices.Equal(got, want) {
		t.Errorf("got the turns %q, want %q", got, want)
	}
}

func say(text string) []byte { return dialledtest.Say(text, 8000) }

func TestAReplyComesInTheFormatThatTheDeviceNames(t *testing.T) {
	for _, format := range []*native.MediaPlayerSupportedFormat{
		{Format: "flac", SampleRate: 48000, NumChannels: 1}, {Format: "flac", SampleRate: 44100, NumChannels: 2}, {Format: "wav", SampleRate: 16000, NumChannels: 2},
	} {
		t.Run(format.String(), func(t *testing.T) {
			n, device := connected(t, esphometest.Options{Format: format})
			device.Wake(say("lights on"))
			sound := dialledtest.Next(t, device.Sounds)
			n.wantActs(t, "hall: lights on")
			if want := "audio/" + format.GetFormat(); sound.ContentType != want {
				t.Errorf("got %s, want %s", sound.ContentType, want)
			}
			got, err := audio.Decode(bytes.NewReader(sound.File))
			must(t, err)
			if extra := audio.Duration(got, audio.Rate) - dialledtest.ReplyLength; extra < 0 || extra > 25*time.Millisecond {
				t.Fatalf("the reply is %v too long", extra)
			}
			for i, sample := range audio.Samples(got)[:4000] {
				if want := 8000 * math.Sin(2*math.Pi*440*float64(i)/audio.Rate); i > 100 && math.Abs(float64(sample)-want) > 100 {
					t.Fatalf("sample %d is %d, want %.0f", i, sample, want)
				}
			}
			dialledtest.Await(t, "the device to rest", device.Idle)
		})
	}
}

func TestASoundIsServedOnlyUnderItsOwnAddressAndWhileItPlays(t *testing.T) {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	device := startDevice(t, esphometest.Options{Slow: true})
	n := startNova(t, &esphome.Driver{Listener: listener}, device.Address, device.Key)
	n.awaitHealth(t, "", "")
	status := func(url string) int {
		response, err := http.Get(url)
		must(t, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	device.Wake(say("lights on"))
	url, root := dialledtest.Next(t, device.Sounds).URL, "http://"+listener.Addr().String()+"/"
	if got := []int{status(url), status(root), status(root + "A.flac")}; !strings.HasPrefix(url, root) || !slices.Equal(got, []int{200, 404, 404}) {
		t.Errorf("%s, its root and a guess gave %v", url, got)
	}
	device.Send(&native.VoiceAssistantAnnounceFinished{Success: true})
	dialledtest.Await(t, "the sound to go", func() bool { return status(url) == http.StatusNotFound })
}

func TestTheMicrophoneOpensAgainAfterAQuestionAndOnlyThen(t *testing.T) {
	n, device := connected(t, esphometest.Options{})
	device.Wake(say(dialledtest.Question), say("the lamp"), say("overheard"))
	if first, second := dialledtest.Next(t, device.Sounds), dialledtest.Next(t, device.Sounds); first.URL == second.URL {
		t.Errorf("two replies were both at %s", first.URL)
	}
	dialledtest.Await(t, "the device to rest", device.Idle)
	n.wantActs(t, "hall: "+dialledtest.Question, "hall: the lamp")
}

func TestAnAnnouncementIsAChimeAndThenItsWords(t *testing.T) {
	n, device := connected(t, esphometest.Options{})
	n.Announce(t.Context(), &announcementv1.Announcement{Text: "Dinner is ready."})
	if chime, words := dialledtest.Next(t, device.Sounds), dialledtest.Next(t, device.Sounds); chime.Announcement != "Dinner is ready." || len(words.File) == 0 {
		t.Errorf("got %q and then %d bytes", chime.Announcement, len(words.File))
	}
}

func TestARingThatIsStoppedElsewhereFallsSilent(t *testing.T) {
	n, device := connected(t, esphometest.Options{Slow: true})
	ringing := make(chan bool)
	go func() {
		ringing <- n.Announce(t.Context(), &announcementv1.Announcement{Text: "Time is up.", Rings: true})
	}()
	dialledtest.Next(t, device.Sounds)
	n.DismissAll()
	dialledtest.Next(t, ringing)
	dialledtest.Await(t, "the device to rest", device.Idle)
}

func TestTheButtonCancelsARequest(t *testing.T) {
	n, device := connected(t, esphometest.Options{})
	device.Wake(say("lights off"))
	device.Button()
	// The end of the cancelled request may still be on its way, and ends this one too.
	dialledtest.Await(t, "a reply", func() bool {
		if device.Idle() && len(n.Acted()) == 0 {
			device.Wake(say("lights on"))
		}
		return len(device.Sounds) > 0
	})
	n.wantActs(t, "hall: lights on")
}

func TestADeviceIsCalledAgainAfterItRestartsAndLetGoWithItsManifest(t *testing.T) {
	n, device := connected(t, esphometest.Options{})
	device.Restart()
	dialledtest.Await(t, "a new connection", device.Idle)
	device.Wake(say("lights on"))
	dialledtest.Next(t, device.Sounds)
	dialledtest.Await(t, "the device to rest", device.Idle)
	n.Declare()
	dialledtest.Await(t, "the connection to end", func() bool { return !device.Idle() && len(n.keeper.Health()) == 0 })
}

func TestStatusSaysWhatIsWrongWithTheKeyUntilItIsMended(t *testing.T) {
	t.Parallel()
	device := startDevice(t, esphometest.Options{})
	n := startNova(t, &esphome.Driver{}, device.Address, "")
	n.awaitHealth(t, "KeyMissing", "is empty")
	n.setKey(t, "password")
	n.awaitHealth(t, "KeyRefused", "44 characters")
	n.setKey(t, strings.Repeat("A", 43)+"=")
	n.awaitHealth(t, "KeyRefused", "another encryption key")
	n.setKey(t, device.Key)
	n.awaitHealth(t, "", "")
}

func TestStatusSaysWhenAnotherClientHasTheDevice(t *testing.T) {
	first, device := connected(t, esphometest.Options{})
	second := startNova(t, &esphome.Driver{}, device.Address, device.Key)
	second.awaitHealth(t, "InUse", "Assist satellite")
	first.Declare()
	second.awaitHealth(t, "", "")
}

func TestStatusSaysWhenADeviceCannotFetchItsReply(t *testing.T) {
	n, device := connected(t, esphometest.Options{Firewalled: true})
	device.Wake(say("lights on"))
	n.awaitHealth(t, "", "did not fetch its sound from 127.0.0.1:")
}

func TestADeviceThatLeavesItsWakeWordToTheServerIsToldToStop(t *testing.T) {
	n, device := connected(t, esphometest.Options{})
	device.Send(&native.VoiceAssistantRequest{Start: true, Flags: native.RequestServerWakeWord})
	if code := dialledtest.Next(t, device.Errors); code != "wake-engine-missing" {
		t.Errorf("got the error %q", code)
	}
	n.awaitHealth(t, "", "On device")
}

func TestStatusSaysWhatADeviceLacks(t *testing.T) {
	t.Parallel()
	for problem, options := range map[string]esphometest.Options{
		"no voice_assistant": {Features: native.FeatureAPIAudio},
		"no media_player":    {Features: native.FeatureVoice | native.FeatureAPIAudio},
		"FLAC or WAV":        {Format: &native.MediaPlayerSupportedFormat{Format: "mp3"}},
	} {
		device := startDevice(t, options)
		startNova(t, &esphome.Driver{}, device.Address, device.Key).awaitHealth(t, "Unsupported", problem)
	}
}

func TestStatusSaysWhenSomethingElseAnswers(t *testing.T) {
	t.Parallel()
	for answer, reason := range map[string]string{"\x00Bad indicator byte": "NotEncrypted", "HTTP/1.1 400 Bad Request\r\n": "Unsupported", "\x01\x00": "Unreachable"} {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		go func() {
			for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
				_, _ = io.WriteString(conn, answer)
				_ = conn.(*net.TCPConn).CloseWrite()
				_, _ = io.Copy(io.Discard, conn)
				conn.Close()
			}
		}()
		t.Cleanup(func() { listener.Close() })
		startNova(t, &esphome.Driver{}, listener.Addr().String(), strings.Repeat("A", 43)+"=").awaitHealth(t, reason, listener.Addr().String())
	}
}

func TestTheMuteSwitchIsFollowedAcrossARestart(t *testing.T) {
	n, device := connected(t, esphometest.Options{})
	await := func(state presencev1.State, microphone presencev1.Microphone) {
		t.Helper()
		dialledtest.Await(t, state.String()+" "+microphone.String(), func() bool {
			sources, _ := n.Sources()
			return len(sources) == 1 && sources[0].GetState() == state && sources[0].GetMicrophone() == microphone
		})
	}
	device.Mute(true)
	await(presencev1.State_STATE_MUTED, presencev1.Microphone_MICROPHONE_CLOSED)
	device.Restart()
	dialledtest.Await(t, "Nova to call again", device.Idle)
	await(presencev1.State_STATE_MUTED, presencev1.Microphone_MICROPHONE_CLOSED)
	device.Mute(false)
	await(presencev1.State_STATE_IDLE, presencev1.Microphone_MICROPHONE_UNCONFIRMED)
	device.Wake()
	await(presencev1.State_STATE_LISTENING, presencev1.Microphone_MICROPHONE_LIVE)
}
