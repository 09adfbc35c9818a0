//go:build e2e

package cluster_test

import (
	"context"
	"os"

	. "github.com/onsi/ginkgo/v2"
)

// hold keeps a failed cluster for a look around, when NOVA_E2E_HOLD is set, until the suite is interrupted.
func hold(ctx context.Context) {
	if os.Getenv("NOVA_E2E_HOLD") != "" {
		GinkgoWriter.Printf("Holding. Try: NOVA_CLUSTER=%s hack/cluster/cluster run kubectl get pods -A\n", cluster.state)
		<-ctx.Done()
	}
}
