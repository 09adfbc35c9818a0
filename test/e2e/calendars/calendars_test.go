//go:build e2e

package calendars_test

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/types/known/timestamppb"

	calendarv1 "nova.home.arpa/nova/api/proto/nova/calendar/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/e2e/realhass"
	"nova.home.arpa/nova/workloads/outside/feed"
)

func TestCalendars(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	RunSpecs(t, "Calendars", Label("household"))
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// household is nova up, as its owner sees it from the command line.
type household struct {
	*novaproc.Nova
	dir  string
	args []string
}

func newHousehold(args ...string) *household {
	h := &household{dir: GinkgoT().TempDir(), args: append(args, "--no-speech")}
	DeferCleanup(func() error { return h.Stop() })
	return h
}

func (h *household) start(ctx context.Context) { h.Nova = must(novaproc.Start(ctx, h.dir, h.args...)) }

func (h *household) declare(kind, name, spec string) {
	Expect(novaproc.Declare(h.dir, kind, name, spec)).To(Succeed())
}

// events words one calendar's week, and ends with "stale" if it is.
func (h *household) events(ctx context.Context, id string) (lines []string, err error) {
	home := must(h.Dial(pki.Home))
	defer home.Close()
	listed, err := calendarv1.NewCalendarServiceClient(home).ListEvents(ctx, &calendarv1.ListEventsRequest{})
	for _, event := range listed.GetEvents() {
		if event.GetCalendar() == id {
			lines = append(lines, event.GetTitle()+" "+when(event.GetStart(), event.GetEnd(), event.GetAllDay()))
		}
	}
	for _, calendar := range listed.GetCalendars() {
		if calendar.GetId() == id && calendar.GetStale() {
			lines = append(lines, "stale")
		}
	}
	return lines, err
}

func (h *household) verdict(ctx context.Context, name string) (string, error) {
	home := must(h.Dial(pki.Home))
	defer home.Close()
	status, err := householdv1.NewHouseholdServiceClient(home).GetStatus(ctx, &householdv1.GetStatusRequest{})
	for _, verdict := range status.GetVerdicts() {
		if verdict.GetName() == name {
			return verdict.GetReason() + ": " + verdict.GetMessage(), nil
		}
	}
	return "", err
}

var newYork, _ = time.LoadLocation("America/New_York")

func when(start, end *timestamppb.Timestamp, allDay bool) string {
	if allDay {
		return start.AsTime().In(newYork).Format("20060102") + end.AsTime().In(newYork).Format("-20060102")
	}
	return start.AsTime().In(newYork).Format("20060102T1504")
}

var _ = Describe("A Radicale account", func() {
	var server *radicale
	BeforeEach(func() {
		server = startRadicale()
		server.makeCalendar("family", "Family", "VEVENT")
		server.makeCalendar("work", "Work", "VEVENT")
		server.makeCalendar("tasks", "Reminders", "VTODO")
	})

	It("is read once its password is right, and outlasts the server and a power cut", func(ctx SpecContext) {
		today := time.Now().In(newYork)
		day := func(ahead int) string { return today.AddDate(0, 0, ahead).Format("20060102") }
		const zoned = ";TZID=America/New_York:"
		server.put("family/swim",
			"SUMMARY:Swim DTSTART"+zoned+day(1)+"T160000 DURATION:PT1H RRULE:FREQ=DAILY;COUNT=5 EXDATE"+zoned+day(2)+"T160000",
			"SUMMARY:Gala RECURRENCE-ID"+zoned+day(3)+"T160000 DTSTART"+zoned+day(3)+"T180000 DURATION:PT1H",
			"SUMMARY:Swim STATUS:CANCELLED RECURRENCE-ID"+zoned+day(4)+"T160000 DTSTART"+zoned+day(4)+"T160000 DURATION:PT1H")
		server.put("family/trip", "SUMMARY:Zoë&<trip> DTSTART;VALUE=DATE:"+day(-3)+" DTEND;VALUE=DATE:"+day(2))
		server.put("work/review", "SUMMARY:Review DTSTART"+zoned+day(1)+"T090000 DURATION:PT1H")
		week := []string{"Zoë&<trip> " + day(-3) + "-" + day(2), "Swim " + day(1) + "T1600", "Gala " + day(3) + "T1800", "Swim " + day(5) + "T1600"}

		h := newHousehold("--demo")
		secret := write(filepath.Join(h.dir, "secrets/dav/password"), "mistyped")
		// Radicale also publishes a whole calendar as one file.
		write(filepath.Join(h.dir, "secrets/dav/address"), strings.Replace(server.URL, "//", "//"+username+":"+password+"@", 1)+"/sam/work/")
		h.declare("Household", "home", "{timeZone: America/New_York}")
		h.declare("Calendar", "work", "{ics: {urlSecretRef: {name: dav, key: address}}}")
		h.declare("Calendar", "ours", "{caldav: {url: '"+server.URL+"', username: sam, passwordSecretRef: {name: dav, key: password}, calendars: [family]}}")
		h.start(ctx)
		Eventually(ctx, h.events).WithArguments("work").Should(HaveExactElements("Review " + day(1) + "T0900"))
		Eventually(ctx, h.verdict).WithArguments("ours").Should(HavePrefix("LoginRefused: 127.0.0.1 refused to let Nova in"))

		write(secret, password+"\r\n")
		Eventually(ctx, h.events).WithArguments("ours").Should(Equal(week))
		Eventually(ctx, h.verdict).WithArguments("ours").Should(Equal("Read: "))

		By("keeping the last reading, marked stale")
		server.stop()
		h.Kill()
		printed := h.Output()
		h.start(ctx)
		Eventually(ctx, h.events).WithArguments("ours").Should(Equal(append(week, "stale")))
		Eventually(ctx, h.verdict).WithArguments("work").Should(And(ContainSubstring("cannot be reached"), Not(ContainSubstring(password))))
		Expect(printed + h.Output() + h.Run(ctx, "export").Stdout).To(And(ContainSubstring("passwordSecretRef"), Not(ContainSubstring(password))))

		By("catching up with what changed meanwhile")
		server.start()
		server.send(http.MethodDelete, "family/swim.ics", "")
		Expect(h.Stop()).To(Succeed())
		h.start(ctx)
		Eventually(ctx, h.events).WithArguments("ours").Should(Equal(week[:1]))
	})

	// The program trusts no test's certificate and resolves no test's names, so this calls its service directly.
	It("is discovered in iCloud's way, with its calendars on a numbered host", func(ctx SpecContext) {
		server.put("family/piano", "SUMMARY:Piano DTSTART;TZID=America/New_York:20260106T160000 DURATION:PT1H RRULE:FREQ=WEEKLY")
		server.put("work/leave", "SUMMARY:Leave DTSTART;VALUE=DATE:20270314 DTEND;VALUE=DATE:20270315")
		front := newNumberedHosts(server)
		secrets := GinkgoT().TempDir()
		write(filepath.Join(secrets, "password"), password)
		start := time.Date(2027, 3, 8, 0, 0, 0, 0, newYork)
		found := must((&feed.Service{SecretsDir: secrets, Transport: front.transport}).ReadCalendar(ctx, &outsidev1.ReadCalendarRequest{
			Source: &outsidev1.ReadCalendarRequest_Caldav{Caldav: &outsidev1.CalDav{Url: "https://caldav.example.com", Username: username, PasswordSecret: "password"}},
			Start:  timestamppb.New(start), End: timestamppb.New(start.AddDate(0, 0, 14)), TimeZone: newYork.String(),
		}))
		var lines []string
		for _, o := range found.GetOccurrences() {
			lines = append(lines, o.GetTitle()+" "+when(o.GetStart(), o.GetEnd(), o.GetAllDay()))
		}
		Expect(lines).To(HaveExactElements("Piano 20270309T1600", "Leave 20270314-20270315", "Piano 20270316T1600"))
		Expect(front.seen()).To(ConsistOf(
			"PROPFIND caldav.example.com/.well-known/caldav", "PROPFIND caldav.example.com/", "PROPFIND caldav.example.com/sam/",
			"PROPFIND p42-caldav.example.com:443/sam/", "REPORT p42-caldav.example.com:443/sam/family/", "REPORT p42-caldav.example.com:443/sam/work/"))
	})
})

var _ = Describe("Home Assistant's calendars", func() {
	It("show with no manifest, can be made a person's own, and outlast Home Assistant", func(ctx SpecContext) {
		homeAssistant := must(realhass.Start(ctx, GinkgoT().TempDir()))
		DeferCleanup(homeAssistant.Stop)
		planned := must(homeAssistant.State(ctx, "calendar.calendar_1")).Attributes["start_time"].(string)
		start := must(time.ParseInLocation(time.DateTime, planned, must(time.LoadLocation("Europe/London"))))
		future := "Future Event " + when(timestamppb.New(start), nil, false)

		h := newHousehold("--home-assistant", homeAssistant.URL, "--token-file", homeAssistant.TokenFile)
		h.start(ctx)
		Eventually(ctx, h.events).WithArguments("calendar.calendar_1").Should(HaveExactElements(future))
		Eventually(ctx, h.events).WithArguments("calendar.calendar_2").Should(HaveExactElements(HavePrefix("Current Event")))

		h.declare("Person", "robin", "{role: adult}")
		h.declare("Calendar", "robins", "{entity: calendar.calendar_2, person: robin}")
		Eventually(ctx, h.verdict).WithArguments("robins").Should(Equal("Read: "))
		Expect(h.events(ctx, "calendar.calendar_2")).To(BeEmpty())
		Expect(h.events(ctx, "robins")).To(BeEmpty())

		homeAssistant.Stop()
		Expect(h.Stop()).To(Succeed())
		h.start(ctx)
		Eventually(ctx, h.events).WithArguments("calendar.calendar_1").Should(HaveExactElements(future, "stale"))
		Expect(h.events(ctx, "calendar.calendar_2")).To(BeEmpty())
	}, NodeTimeout(20*time.Minute))
})

// numberedHosts fronts Radicale with TLS under every name in example.com, and moves the calendar home to one of them.
type numberedHosts struct {
	transport *http.Transport
	mu        sync.Mutex
	requests  []string
}

func newNumberedHosts(server *radicale) *numberedHosts {
	n := &numberedHosts{}
	homeSet := regexp.MustCompile(`calendar-home-set><href>`)
	front := httptest.NewTLSServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(must(url.Parse(server.URL)))
			r.Out.Header.Del("Accept-Encoding")
			n.mu.Lock()
			defer n.mu.Unlock()
			n.requests = append(n.requests, r.In.Method+" "+r.In.Host+r.In.URL.Path)
		},
		ModifyResponse: func(r *http.Response) error {
			defer r.Body.Close()
			body, err := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(homeSet.ReplaceAll(body, []byte("${0}https://p42-caldav.example.com:443"))))
			r.Header.Del("Content-Length")
			return err
		},
	})
	DeferCleanup(front.Close)
	n.transport = &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: front.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs},
		DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, front.Listener.Addr().String())
		},
	}
	return n
}

func (n *numberedHosts) seen() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.requests
}
