//go:build e2e

package backup_test

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/timestamppb"

	auditv1 "nova.home.arpa/nova/api/proto/nova/audit/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/simhouse"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/workloads/home/store"
)

func TestBackup(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	RunSpecs(t, "Backup", Label("agent"))
}

func start(ctx context.Context, dir string, args ...string) (*novaproc.Nova, *grpc.ClientConn) {
	GinkgoHelper()
	nova, err := novaproc.Start(ctx, dir, append(args, "--no-speech")...)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(nova.Kill)
	Expect(nova.AwaitHouse(ctx)).To(Succeed())
	home, err := nova.Dial(pki.Home)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(home.Close)
	return nova, home
}

func output(result novaproc.Result) string {
	GinkgoHelper()
	Expect(result.Code).To(BeZero(), "%v", result)
	return result.Stdout
}

func switchLight(ctx context.Context, home *grpc.ClientConn, round int64) (*housev1.ExecuteResponse, error) {
	return housev1.NewHouseServiceClient(home).Execute(ctx, &housev1.ExecuteRequest{
		RequestId: fmt.Sprint("round-", round), Actions: []*housev1.Action{{Target: &housev1.Action_Device{Device: "light.garage"}, Capability: house.Power, Value: house.On(round%2 == 0)}},
	})
}

func remind(ctx context.Context, home *grpc.ClientConn, text string, after time.Duration) error {
	_, err := reminderv1.NewReminderServiceClient(home).CreateReminder(ctx, &reminderv1.CreateReminderRequest{Text: text, At: timestamppb.New(time.Now().Add(after))})
	return err
}

func reminders(ctx context.Context, home *grpc.ClientConn) map[string]reminderv1.State {
	GinkgoHelper()
	listed, err := reminderv1.NewReminderServiceClient(home).ListReminders(ctx, &reminderv1.ListRemindersRequest{})
	Expect(err).NotTo(HaveOccurred())
	states := map[string]reminderv1.State{}
	for _, reminder := range listed.GetReminders() {
		states[reminder.GetText()] = reminder.GetState()
	}
	return states
}

// maxRounds stays within the reminders that a household may have, on however slow a machine.
const maxRounds = 400

var _ = It("backs up a busy Nova, which starts elsewhere as it was at one moment", func(ctx SpecContext) {
	dir := GinkgoT().TempDir()
	here, there := filepath.Join(dir, "here"), filepath.Join(dir, "there")
	file, passphrase, token := filepath.Join(dir, "house.tar.gz.age"), filepath.Join(dir, "passphrase"), filepath.Join(dir, "token")
	simulated := simhouse.New(simhouse.Demo())
	server := httptest.NewServer(simulated)
	DeferCleanup(server.Close)
	Expect(os.WriteFile(token, []byte(simulated.Token()), 0o600)).To(Succeed())
	Expect(os.WriteFile(passphrase, []byte("correct horse\n"), 0o600)).To(Succeed())
	Expect(novaproc.Declare(here, v1.KindZone, "cellar", "{aliases: [vault]}")).To(Succeed())
	source, home := start(ctx, here, "--home-assistant", server.URL, "--token-file", token)
	output(source.Run(ctx, "token", "create", "Agent", "--rights", "view"))
	// With no loudspeaker, its announcement still waits when the backup is taken.
	Expect(remind(ctx, home, "past", time.Second)).To(Succeed())
	Eventually(reminders).WithArguments(ctx, home).Should(HaveKeyWithValue("past", reminderv1.State_STATE_DUE))

	var rounds atomic.Int64
	var rest atomic.Bool
	var family errgroup.Group
	family.Go(func() error {
		for round := int64(0); round < maxRounds && !rest.Load(); round = rounds.Add(1) {
			if _, err := switchLight(ctx, home, round); err != nil {
				return err
			}
			if err := remind(ctx, home, fmt.Sprint("round ", round), time.Hour); err != nil {
				return err
			}
		}
		return nil
	})
	Eventually(rounds.Load).Should(BeNumerically(">=", 5))
	before := rounds.Load()
	output(source.Run(ctx, "backup", file, "--passphrase-file", passphrase))
	rest.Store(true)
	Expect(family.Wait()).To(Succeed())
	Expect(rounds.Load()).To(BeNumerically(">", before))

	By("restoring, and starting with no flag for Home Assistant")
	Expect(output(novaproc.Run(ctx, "restore", file, "--passphrase-file", passphrase, "--data", there))).To(ContainSubstring("Restored the backup"))
	restored, restoredHome := start(ctx, there)
	for _, command := range [][]string{{"export"}, {"token", "list", "--json"}} {
		Expect(output(restored.Run(ctx, command...))).To(Equal(output(source.Run(ctx, command...))))
	}
	authority := func(dataDir string) []byte {
		bundle, err := pki.ReadBundle(filepath.Join(dataDir, "tls", string(pki.Turn)))
		Expect(err).NotTo(HaveOccurred())
		return bundle.Authority
	}
	Expect(authority(there)).To(Equal(authority(here)), "paired satellites still trust it")

	By("holding the journal and the reminders up to the same round")
	var journal auditv1.VerifyResponse
	Expect(restored.Run(ctx, "journal", "verify", "--json").Decode(&journal)).To(Succeed())
	Expect(journal.GetFaults()).To(BeEmpty())
	held := reminders(ctx, restoredHome)
	reached := int64(len(held) - 1)
	Expect(reached).To(BeNumerically(">=", before))
	Expect(int64(journal.GetEntries())).To(BeElementOf(reached, reached+1))
	for round := range reached {
		Expect(held).To(HaveKey(fmt.Sprint("round ", round)))
	}
	Expect(switchLight(ctx, restoredHome, 0)).To(HaveField("Repeated", true))

	By("showing a past reminder, and not ringing it")
	Expect(held).To(HaveKeyWithValue("past", reminderv1.State_STATE_DUE))
	for nova, want := range map[*novaproc.Nova]bool{source: true, restored: false} {
		Expect(nova.Stop()).To(Succeed())
		db, err := store.Open(ctx, filepath.Join(nova.DataDir, "nova.db"))
		Expect(err).NotTo(HaveOccurred())
		var waiting string
		Expect(db.QueryRowContext(ctx, `SELECT coalesce(group_concat(text), '') FROM announcements WHERE NOT acknowledged`).Scan(&waiting)).To(Succeed())
		Expect(strings.Contains(waiting, "past")).To(Equal(want), nova.DataDir)
		Expect(db.Close()).To(Succeed())
	}
}, SpecTimeout(3*time.Minute))
