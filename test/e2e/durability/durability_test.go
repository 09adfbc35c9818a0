//go:build e2e

package durability_test

import (
	"context"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/grpc"

	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/workloads/home/store"
)

func TestDurability(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Durability", Label("household"))
}

const (
	kills = 12
	// Each kill comes within killWithin of a request that is among a run's first killAmong.
	killAmong  = 40
	killWithin = 3 * time.Millisecond
)

// -ginkgo.seed repeats the requests and the points of a run.
var _ = It("loses and doubles no acknowledged reminder or timer under kill -9", func(ctx SpecContext) {
	dir := GinkgoT().TempDir()
	f := newFamily(uint64(GinkgoRandomSeed()))
	points := rand.New(rand.NewPCG(uint64(GinkgoRandomSeed()), 1))
	var cutOff *request
	restart := func() *novaproc.Nova {
		nova, home := start(ctx, dir)
		f.connect(home)
		if cutOff != nil {
			// Nobody knows whether it was carried out, so it is sent again, as turn would.
			Expect(cutOff.do(ctx)).To(Succeed())
		}
		Expect(f.held(ctx)).To(ConsistOf(f.promised()))
		return nova
	}

	for range kills {
		nova := restart()
		killed := make(chan struct{})
		fatal, delay := points.IntN(killAmong), time.Duration(points.Int64N(int64(killWithin)))
		for sent := 0; ; sent++ {
			if sent == fatal {
				time.AfterFunc(delay, func() {
					nova.Kill()
					close(killed)
				})
			}
			cutOff = f.next()
			if err := cutOff.do(ctx); err != nil {
				Expect(sent).To(BeNumerically(">=", fatal), "a request failed before the kill: %v", err)
				break
			}
		}
		<-killed
	}

	nova := restart()
	Eventually(f.stillToSound).WithContext(ctx).WithTimeout(30 * time.Second).Should(BeEmpty())
	Expect(nova.Stop()).To(Succeed())
	Expect(f.sounding).NotTo(BeEmpty())
	Expect(queued(ctx, dir)).To(ConsistOf(f.sounding))
	AddReportEntry("acknowledged requests", f.sent)
}, SpecTimeout(5*time.Minute))

func start(ctx context.Context, dir string) (*novaproc.Nova, *grpc.ClientConn) {
	nova, err := novaproc.Start(ctx, dir, "--demo", "--no-speech")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(nova.Kill)
	Expect(nova.AwaitHouse(ctx)).To(Succeed())
	home, err := nova.Dial(pki.Home)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(home.Close)
	return nova, home
}

// queued reads the announcements of the brief ones, which all still wait, as there is no loudspeaker.
func queued(ctx context.Context, dir string) []string {
	db, err := store.Open(ctx, filepath.Join(dir, "demo.db"))
	Expect(err).NotTo(HaveOccurred())
	defer db.Close()
	var texts string
	Expect(db.QueryRowContext(ctx, `SELECT group_concat(text, '|') FROM announcements WHERE text LIKE '%brief%'`).Scan(&texts)).To(Succeed())
	return strings.Split(texts, "|")
}
