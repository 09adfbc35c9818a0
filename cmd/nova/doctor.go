package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/cmd/nova/internal/kube"
	"nova.home.arpa/nova/internal/doctor"
	"nova.home.arpa/nova/internal/pki"
)

const diagnoseEvery = 2 * time.Second

func newDoctorCommand(g *globals) *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check every part of the household, and say how to mend what fails",
		Long: "Doctor checks Home Assistant, storage, certificates, cards, engines, satellites, the way to the page and the clock.\n" +
			"It ends with a spoken turn that nobody hears, and changes nothing. It exits with 1 when a check fails.",
		Args: cobra.NoArgs,
	}
	asJSON, wait := jsonFlag(command), waitFlag(command)
	thisHost := command.Flags().Bool("host", false, "describe this machine, and recommend a preset and roles; no Nova need run")
	command.MarkFlagsMutuallyExclusive("host", "wait")
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx, out := command.Context(), command.OutOrStdout()
		if *thisHost {
			if g.inCluster() {
				return usageError("--host describes the machine that it runs on; run it on each node, without --namespace")
			}
			return adviseHost(ctx, out, *asJSON)
		}
		return reportDiagnosis(out, diagnoseUntil(ctx, time.Now().Add(*wait), g.diagnose), *asJSON)
	}
	return command
}

func waitFlag(command *cobra.Command) *time.Duration {
	return command.Flags().Duration("wait", 0, "check again until all passes, for at most this long, such as 10m after an install")
}

func diagnoseUntil(ctx context.Context, deadline time.Time, diagnose func(context.Context) *doctorv1.DiagnoseResponse) *doctorv1.DiagnoseResponse {
	for {
		diagnosis := diagnose(ctx)
		if diagnosis.GetPassed() || time.Until(deadline) < diagnoseEvery {
			return diagnosis
		}
		select {
		case <-ctx.Done():
			return diagnosis
		case <-time.After(diagnoseEvery):
		}
	}
}

// diagnose checks the household that the flags name. Unlike connect, it goes on when home is away.
func (g *globals) diagnose(ctx context.Context) *doctorv1.DiagnoseResponse {
	if g.inCluster() {
		return diagnoseCluster(ctx, g.cluster)
	}
	return diagnoseHost(ctx, g.dataDir())
}

func diagnoseHost(ctx context.Context, dataDir string) *doctorv1.DiagnoseResponse {
	const start = "Start it with nova up, or name its data directory with --data, or its namespace in a cluster with --namespace."
	withoutHome := func(ctx context.Context) []*doctor.Check {
		return append(host.Examine(ctx, dataDir), doctor.CheckDisk(ctx, dataDir))
	}
	if _, err := os.Stat(dataDir); errors.Is(err, fs.ErrNotExist) {
		return doctor.Conclude([]*doctor.Check{doctor.Workloads.Whole().Failed("There is no %s, so Nova has never run from there.", dataDir).Remedy(start)}, "It needs a running Nova.")
	}
	unreached := func(check *doctor.Check) *doctorv1.DiagnoseResponse {
		return doctor.Conclude(append(withoutHome(ctx), check), "It needs a running Nova.")
	}
	addresses, err := host.Find(dataDir)
	if errors.Is(err, host.ErrNotRunning) {
		return unreached(doctor.Workloads.Whole().Failed("No Nova is running from %s.", dataDir).Remedy(start))
	}
	var credentials *pki.Credentials
	if err == nil {
		credentials, err = pki.Open(host.TLSDir(dataDir, pki.CLI))
	}
	var nova *connection
	if err == nil {
		nova, err = dialAll(addresses, credentials)
	}
	if err != nil {
		return unreached(doctor.Workloads.Whole().Failed("Nova cannot be called (%v).", err).Remedy("Run the doctor as the user that runs Nova, or restart nova up."))
	}
	defer nova.close()
	return doctor.Diagnose(ctx, doctor.Reach{Home: nova.home, Turn: nova.turn, WithoutHome: withoutHome, Mend: "See in nova logs why it ended or hangs, and start it again."})
}

func diagnoseCluster(ctx context.Context, target kube.Target) *doctorv1.DiagnoseResponse {
	household, err := kube.Find(ctx, target)
	var nova *connection
	if err == nil {
		nova, err = dialCluster(household)
	}
	if err != nil {
		return clusterUnreached(err)
	}
	defer nova.close()
	reach := reachInCluster(nova, household)
	reach.Remote = true
	diagnosis := doctor.Diagnose(ctx, reach)
	if household.PageURL == "" {
		return diagnosis
	}
	page := doctor.Page{URL: household.PageURL, Mend: "Check that its name resolves to your nodes, or that this machine is on the tailnet."}
	return doctor.Conclude(append(diagnosis.GetChecks(), page.Check(ctx, doctor.Ingress.Of("this machine"))), "")
}

func clusterUnreached(err error) *doctorv1.DiagnoseResponse {
	check := doctor.Workloads.Whole().Explained(err.Error(), "check that the cluster runs, and that this account may read the Household and its certificate")
	return doctor.Conclude([]*doctor.Check{check}, "It needs the household.")
}

// reachInCluster asks the operator when home is away. An expired certificate would reach neither.
func reachInCluster(nova *connection, household *kube.Household) doctor.Reach {
	return doctor.Reach{
		Home: nova.home, Turn: nova.turn, Mend: "See kubectl -n " + household.Namespace + " get nova,pods -o wide.",
		WithoutHome: func(ctx context.Context) []*doctor.Check {
			operator, checks := doctor.AskOperator(ctx, nova.resources)
			bundle, _ := household.Credentials.Bundle() // It is in memory.
			own := doctor.CheckCertificates(map[string]pki.Bundle{string(household.Credentials.Identity().Role): bundle}, time.Now(), "Start the operator, which issues it anew.")
			if operator.Trouble != nil && doctor.Fails(own[0]) {
				checks = append(checks, own...)
			}
			return checks
		},
	}
}

var verdictWords = map[doctorv1.Verdict]string{
	doctorv1.Verdict_VERDICT_PASSED:    "passed",
	doctorv1.Verdict_VERDICT_WARNING:   "WARNING",
	doctorv1.Verdict_VERDICT_FAILED:    "FAILED",
	doctorv1.Verdict_VERDICT_UNUSED:    "unused",
	doctorv1.Verdict_VERDICT_UNCHECKED: "unchecked",
}

// reportDiagnosis prints it, and returns an error that names the checks that failed.
func reportDiagnosis(out io.Writer, diagnosis *doctorv1.DiagnoseResponse, asJSON bool) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	var failed []string
	for _, check := range diagnosis.GetChecks() {
		if doctor.Fails(check) {
			failed = append(failed, check.GetId())
		}
		if asJSON {
			continue
		}
		name := check.GetId()
		if subject := check.GetSubject(); subject != "" {
			name += ": " + printable(subject)
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", verdictWords[check.GetVerdict()], name, printable(check.GetSeen()))
		if remedy := check.GetRemedy(); remedy != "" {
			fmt.Fprintf(table, "\t\tRemedy: %s\n", printable(remedy))
		}
	}
	err := table.Flush()
	if asJSON {
		err = printJSON(out, diagnosis)
	}
	if err == nil && len(failed) > 0 {
		err = fmt.Errorf("these checks failed: %s", strings.Join(slices.Compact(failed), ", "))
	}
	return err
}
