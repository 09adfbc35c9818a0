//go:build e2e

package durability_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	"nova.home.arpa/nova/test/e2e/fakesatellite"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

var _ = It("keeps a reminder due through kill -9, and sounds it in its own room alone", func(ctx SpecContext) {
	const soup, everywhere = "Reminder: stir the soup.", "Reminder: come and eat."
	dir := GinkgoT().TempDir()
	Expect(novaproc.Declare(dir, "Satellite", "counter", "{zone: kitchen, paired: {}}")).To(Succeed())
	Expect(novaproc.Declare(dir, "Satellite", "sofa", "{zone: living-room, paired: {}}")).To(Succeed())
	listen := func(nova *novaproc.Nova, name string) chan string {
		satellite, err := fakesatellite.Connect(ctx, nova, name)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(satellite.Close)
		Eventually(ctx, satellite.Idle).Should(BeTrue())
		return satellite.Announcements
	}

	nova, home := start(ctx, dir)
	reminders := reminderv1.NewReminderServiceClient(home)
	counter, sofa := listen(nova, "counter"), listen(nova, "sofa")
	Expect(reminders.CreateReminder(ctx, &reminderv1.CreateReminderRequest{Text: "stir the soup", Zone: "kitchen", At: timestamppb.Now()})).Error().To(Succeed())
	Eventually(ctx, counter).Should(Receive(Equal(soup)))
	// One for every room follows, so the sofa's silence so far is no matter of timing.
	Expect(reminders.CreateReminder(ctx, &reminderv1.CreateReminderRequest{Text: "come and eat", At: timestamppb.Now()})).Error().To(Succeed())
	Eventually(ctx, counter).Should(Receive(Equal(everywhere)))
	var first string
	Eventually(ctx, sofa).Should(Receive(&first))
	Expect(first).To(Equal(everywhere))
	nova.Kill()

	nova, home = start(ctx, dir)
	counter = listen(nova, "counter")
	snoozed, err := reminderv1.NewReminderServiceClient(home).ChangeReminders(ctx, &reminderv1.ChangeRemindersRequest{
		Operation: reminderv1.Operation_OPERATION_SNOOZE, Selector: &reminderv1.Selector{Text: "soup", Due: true}, Snooze: durationpb.New(time.Second),
	})
	Expect(err).NotTo(HaveOccurred())
	Expect(snoozed.GetChanged()).To(HaveLen(1))
	Eventually(ctx, counter).Should(Receive(Equal(soup)))
}, SpecTimeout(2*time.Minute))
