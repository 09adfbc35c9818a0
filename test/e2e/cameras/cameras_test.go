//go:build e2e

package cameras_test

import (
	"bytes"
	"context"
	"fmt"
	"image/jpeg"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/encoding/protojson"

	camerav1 "nova.home.arpa/nova/api/proto/nova/camera/v1"
	"nova.home.arpa/nova/test/e2e/cameras/fakecamera"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

func TestCameras(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	RunSpecs(t, "Cameras", Label("household"))
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// household is nova up above the demo house, with its owner signed in.
type household struct {
	*novaproc.Nova
	dir     string
	browser *http.Client
}

func newHousehold() *household {
	return &household{dir: GinkgoT().TempDir(), browser: &http.Client{Jar: must(cookiejar.New(nil))}}
}

func (h *household) start(ctx context.Context) {
	h.Nova = must(novaproc.Start(context.WithoutCancel(ctx), h.dir, "--demo", "--no-speech"))
	Expect(h.AwaitHouse(ctx)).To(Succeed())
	if _, token, found := strings.Cut(h.LoginLink, "#login="); found {
		h.call("POST", "login", `{"token":"`+token+`"}`)
	}
}

func (h *household) call(method, route, body string) []byte {
	GinkgoHelper()
	response := must(h.browser.Do(must(http.NewRequestWithContext(context.Background(), method, h.PageURL+"/api/v1/"+route, strings.NewReader(body))))) //nolint:bodyclose // It is closed below.
	defer response.Body.Close()
	answer := must(io.ReadAll(response.Body))
	Expect(response.StatusCode).To(BeNumerically("<", 300), "%s: %s", route, answer)
	return answer
}

func (h *household) setPassword(secret, password string) {
	dir := filepath.Join(h.dir, "secrets", secret)
	Expect(os.MkdirAll(dir, 0o700)).To(Succeed())
	Expect(os.WriteFile(filepath.Join(dir, "password"), []byte(password+"\n"), 0o600)).To(Succeed())
}

func (h *household) declare(name string, camera *fakecamera.Camera, more string) {
	Expect(novaproc.Declare(h.dir, "Camera", name, fmt.Sprintf("{rtsp: {url: %q, username: %s, passwordSecretRef: {name: %s, key: password}}, %s}",
		camera.URL, fakecamera.Username, name, more))).To(Succeed())
}

// health reads like "GAVE_UP: the camera refused the connection".
func (h *household) health(camera string) func() string {
	return func() string {
		var list camerav1.ListCamerasResponse
		Expect(protojson.Unmarshal(h.call("GET", "cameras", ""), &list)).To(Succeed())
		for _, listed := range list.GetCameras() {
			if health := listed.GetHealth(); listed.GetId() == camera {
				return strings.TrimPrefix(health.GetState().String(), "STATE_") + ": " + health.GetProblem()
			}
		}
		return ""
	}
}

func (h *household) spans(camera string) []*camerav1.Span {
	var timeline camerav1.GetTimelineResponse
	Expect(protojson.Unmarshal(h.call("GET", "cameras/timeline?camera="+camera, ""), &timeline)).To(Succeed())
	return timeline.GetSpans()
}

func (h *household) files(camera string) []string {
	return must(filepath.Glob(filepath.Join(h.dir, "footage", camera, "*.mp4")))
}

func (h *household) bytesOnDisk(camera string) (total int64) {
	for _, file := range h.files(camera) {
		if info, err := os.Stat(file); err == nil {
			total += info.Size()
		}
	}
	return total
}

// children gives the arguments of each of Nova's child processes, by its id.
func (h *household) children() map[string]string {
	found := map[string]string{}
	for _, list := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", h.PID()))) {
		ids, _ := os.ReadFile(list) // A thread may have ended.
		for id := range strings.FieldsSeq(string(ids)) {
			found[id] = commandLine(id)
		}
	}
	return found
}

// commandLine is empty for a process that has ended.
func commandLine(id string) string {
	arguments, _ := os.ReadFile("/proc/" + id + "/cmdline")
	return string(arguments)
}

// decode plays a file, and returns the codec of each stream and the number of frames.
func decode(ctx context.Context, video []byte) (codecs []string, frames int) {
	GinkgoHelper()
	var complaints bytes.Buffer
	probe := exec.CommandContext(ctx, "ffprobe", strings.Fields("-v error -count_frames -show_entries stream=codec_name,nb_read_frames -of csv=p=0 -")...)
	probe.Stdin, probe.Stderr = bytes.NewReader(video), &complaints
	for line := range strings.FieldsSeq(string(must(probe.Output()))) {
		codec, count, _ := strings.Cut(line, ",")
		codecs, frames = append(codecs, codec), must(strconv.Atoi(count))
	}
	Expect(complaints.String()).To(BeEmpty())
	return codecs, frames
}

func plugIn(ctx context.Context, sensor string) *fakecamera.Camera {
	camera := must(fakecamera.Start(ctx, sensor))
	DeferCleanup(camera.Close)
	return camera
}

// The cameras run side by side from the start, so that the specs share their waiting.
var _ = Describe("Cameras on real RTSP streams", Ordered, ContinueOnFailure, func() {
	var (
		h                      *household
		noisy, freezing, older *fakecamera.Camera
		began                  time.Time
	)
	BeforeAll(func(ctx SpecContext) {
		h, began = newHousehold(), time.Now()
		noisy, freezing, older = plugIn(ctx, fakecamera.Noise), plugIn(ctx, fakecamera.Dawn), plugIn(ctx, fakecamera.MPEG4)
		for _, name := range []string{"porch", "drive", "shed", "converted", "unconverted"} {
			h.setPassword(name, fakecamera.Password)
		}
		h.setPassword("locked", "not-the-password")
		h.declare("porch", noisy, "recording: {minutes: 1, megabytes: 1}")
		h.declare("drive", freezing, "recording: {minutes: 1}, watchdog: {timeoutSeconds: 8, restarts: 1}")
		h.declare("shed", noisy, "")
		h.declare("locked", noisy, "")
		h.declare("converted", older, "encoding: software")
		h.declare("unconverted", older, "")
		Expect(novaproc.Declare(h.dir, "Camera", "garden", "{entity: camera.garden, recording: {}}")).To(Succeed())
		h.start(ctx)
		DeferCleanup(func() {
			Expect(h.Stop()).To(Succeed())
			GinkgoWriter.Print(h.Output())
		})
	}, NodeTimeout(2*time.Minute))

	It("record video without its sound, at the true time", func(ctx SpecContext) {
		Eventually(h.health("porch")).Should(Equal("RECORDING: "))
		spans := h.spans("porch")
		Expect(spans).NotTo(BeEmpty())
		Expect(spans[0].GetStart().AsTime()).To(And(BeTemporally(">", began), BeTemporally("<", time.Now())))
		codecs, frames := decode(ctx, h.call("GET", "cameras/footage?camera=porch", ""))
		Expect(codecs).To(ConsistOf("h264"))
		Expect(frames).To(BeNumerically("~", 20, 1))
		Expect(must(jpeg.Decode(bytes.NewReader(h.call("GET", "cameras/still?camera=porch", "")))).Bounds().Dx()).To(Equal(160))
	})

	It("record Home Assistant's stills as video", func(ctx SpecContext) {
		Eventually(h.health("garden")).Should(Equal("RECORDING: "))
		codecs, frames := decode(ctx, h.call("GET", "cameras/footage?camera=garden", ""))
		Expect(codecs).To(ConsistOf("h264"))
		Expect(frames).To(Equal(8))
	})

	It("are restarted when they freeze, and leave a gap", func() {
		Eventually(h.health("drive")).Should(Equal("RECORDING: "))
		freezing.Frozen.Store(true)
		frozen := time.Now()
		Eventually(h.health("drive")).Should(Equal("RESTARTING: no video came for 8 seconds"))
		freezing.Frozen.Store(false)
		thawed := time.Now()
		Eventually(h.health("drive")).Should(Equal("RECORDING: "))
		spans := h.spans("drive")
		Expect(spans).To(HaveLen(2))
		Expect(spans[0].GetEnd().AsTime()).To(BeTemporally("<", frozen.Add(time.Second)))
		Expect(spans[1].GetStart().AsTime()).To(BeTemporally(">", thawed.Add(-time.Second)))
		freezing.Frozen.Store(true)
	})

	It("show live without recording unless asked to, and convert what a browser cannot play", func(ctx SpecContext) {
		for _, camera := range []string{"shed", "converted"} {
			Eventually(h.health(camera)).Should(Equal("READY: "))
			var video []byte
			Eventually(func() []byte { video = h.call("GET", "cameras/live?camera="+camera, ""); return video }).ShouldNot(BeEmpty())
			codecs, _ := decode(ctx, video)
			Expect(codecs).To(ConsistOf("h264"))
			Expect(filepath.Join(h.dir, "footage", camera)).NotTo(BeADirectory())
		}
		Eventually(h.health("unconverted")).Should(HavePrefix("GAVE_UP: its video is neither H.264 nor H.265"))
	})

	It("keep the password to themselves, and notice a new one", func(ctx SpecContext) {
		Eventually(h.health("locked")).Should(Equal("GAVE_UP: the camera refused the user name or password"))
		children := h.children()
		Expect(children).To(ContainElement(ContainSubstring("ffmpeg")))
		told := fmt.Sprint(children, h.Output(), h.Run(ctx, "status"))
		Expect(told).To(ContainSubstring("refused the user name or password"))
		Expect(told).NotTo(Or(ContainSubstring("k3y"), ContainSubstring("not-the-password"), ContainSubstring("rtsp://")))
		h.setPassword("locked", fakecamera.Password)
		Eventually(h.health("locked")).Should(Equal("READY: "))
	})

	It("give up once their restarts are spent, until somebody asks", func() {
		Eventually(h.health("drive")).Should(Equal("GAVE_UP: no video came for 8 seconds, and restarting it did not help"))
		Eventually(freezing.Viewers.Load).Should(BeZero())
		Consistently(freezing.Plays.Load, 3*time.Second).Should(BeEquivalentTo(2))
		freezing.Frozen.Store(false)
		h.call("POST", "cameras/retry", `{"camera":"drive"}`)
		Eventually(h.health("drive")).Should(Equal("RECORDING: "))
	})

	It("leave no FFmpeg behind a killed Nova, and hold the cap and the window across it", func(ctx SpecContext) {
		Expect(h.bytesOnDisk("porch")).To(And(BeNumerically("<=", 1e6), BeNumerically(">", 0)))
		Expect(h.spans("porch")[0].GetStart().AsTime()).To(BeTemporally(">", h.spans("garden")[0].GetStart().AsTime().Add(5*time.Second)),
			"the cap has dropped the oldest")
		// With no video to write, FFmpeg would never find out by itself.
		freezing.Frozen.Store(true)
		children := h.children()
		h.Kill()
		for id := range children {
			Eventually(commandLine).WithArguments(id).Should(BeEmpty())
		}

		before, kept := h.files("porch"), h.files("drive")
		aged := filepath.Join(filepath.Dir(kept[0]), time.Now().Add(-55*time.Second).UTC().Format("20060102T150405.000Z")+"-2000ms.mp4")
		Expect(os.Rename(kept[0], aged)).To(Succeed())
		h.start(ctx)
		Eventually(func() []string {
			Expect(h.bytesOnDisk("porch")).To(BeNumerically("<=", 1e6))
			return h.files("porch")
		}).ShouldNot(ContainElement(before[0]))
		Eventually(aged).ShouldNot(BeAnExistingFile())
		Expect(kept[len(kept)-1]).To(BeAnExistingFile())
	})
})

var _ = It("loses only video where FFmpeg is missing", func(ctx SpecContext) {
	GinkgoT().Setenv("NOVA_BINARY", novaproc.Binary())
	GinkgoT().Setenv("PATH", GinkgoT().TempDir())
	h := newHousehold()
	Expect(novaproc.Declare(h.dir, "Camera", "garden", "{entity: camera.garden, recording: {}}")).To(Succeed())
	h.start(ctx)
	DeferCleanup(h.Stop)
	Eventually(h.health("garden")).Should(Equal("FAILED: the program ffmpeg is not installed where Nova runs"))
	Expect(must(jpeg.Decode(bytes.NewReader(h.call("GET", "cameras/still?camera=garden", "")))).Bounds().Dx()).To(Equal(640))
})
