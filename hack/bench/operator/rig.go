package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/clustertest"
	"nova.home.arpa/nova/controllers/workload"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/simhouse"
)

const namespace = "bench"

// rig is everything that runs during the measurement.
type rig struct {
	dir      string
	cluster  *clustertest.Cluster
	house    *simhouse.House
	operator *exec.Cmd
	turn     turnv1.TurnServiceClient
	closers  []func() error
}

func (r *rig) close() (err error) {
	for _, closer := range slices.Backward(r.closers) {
		err = errors.Join(err, closer())
	}
	return err
}

func (r *rig) start(ctx context.Context, home simhouse.Home) (err error) {
	ctrl.SetLogger(logr.Discard())
	if r.dir, err = os.MkdirTemp("", "nova-bench-"); err != nil {
		return err
	}
	r.closers = append(r.closers, func() error { return os.RemoveAll(r.dir) })
	operator := filepath.Join(r.dir, "nova-operator")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", operator, "./cmd").CombinedOutput(); err != nil {
		return fmt.Errorf("build the operator: %w\n%s", err, output)
	}
	if r.cluster, err = clustertest.Start(ctx, r.dir); err != nil {
		return err
	}
	r.house = simhouse.New(home)
	server := httptest.NewServer(r.house)
	r.closers = append(r.closers, r.cluster.Stop, func() error { server.Close(); return nil })

	addresses, err := freeAddresses(3)
	if err != nil {
		return err
	}
	resourcesAt, homeAt, turnAt := addresses[0], addresses[1], addresses[2]
	// Without a kubelet the default engines would never answer, and turn would keep dialling them.
	if r.operator, err = r.spawn(operator, "--listen", resourcesAt, "--default-speech=false"); err != nil {
		return err
	}
	if err := errors.Join(
		r.cluster.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}),
		r.cluster.Create(ctx, &v1.Household{ObjectMeta: named(v1.HouseholdName), Spec: v1.HouseholdSpec{HomeAssistant: v1.HomeAssistant{URL: server.URL}}}),
		os.MkdirAll(filepath.Join(r.dir, "secrets", "home-assistant"), 0o700),
		os.WriteFile(filepath.Join(r.dir, "secrets", "home-assistant", "token"), []byte(r.house.Token()), 0o600),
	); err != nil {
		return err
	}
	if err := await(ctx, 100*time.Millisecond, "certificates", r.fetchCertificates); err != nil {
		return err
	}
	nova := cmp.Or(os.Getenv("NOVA_BINARY"), "bin/nova")
	for role, args := range map[pki.Role][]string{
		pki.Home: {"--listen", homeAt, "--resources", resourcesAt},
		pki.Turn: {"--listen", turnAt, "--home", homeAt},
	} {
		if _, err := r.spawn(nova, append([]string{"serve", string(role), "--data", r.dir, "--tls-dir", r.tlsDir(role)}, args...)...); err != nil {
			return err
		}
	}
	return r.dialTurn(ctx, turnAt)
}

func (r *rig) dialTurn(ctx context.Context, address string) error {
	credentials, err := pki.Open(r.tlsDir(pki.CLI))
	if err != nil {
		return err
	}
	conn, err := rpc.Dial(address, credentials, pki.Turn)
	if err != nil {
		return err
	}
	r.turn, r.closers = turnv1.NewTurnServiceClient(conn), append(r.closers, conn.Close)
	return await(ctx, 100*time.Millisecond, "a first command", func(ctx context.Context) error {
		said, err := r.turn.Say(ctx, &turnv1.SayRequest{Text: "turn on the kitchen lights"})
		if err == nil && len(r.house.Calls()) == 0 {
			err = fmt.Errorf("the reply is %q", said.GetTurn().GetReply())
		}
		return err
	})
}

func (r *rig) tlsDir(role pki.Role) string { return filepath.Join(r.dir, "tls", string(role)) }

func (r *rig) fetchCertificates(ctx context.Context) error {
	for _, role := range []pki.Role{pki.Home, pki.Turn, pki.CLI} {
		var secret corev1.Secret
		if err := r.cluster.Get(ctx, client.ObjectKey{Namespace: namespace, Name: workload.CertificateName(workload.Name(role))}, &secret); err != nil {
			return err
		}
		if err := pki.WriteBundle(r.tlsDir(role), pki.BundleOf(secret.Data)); err != nil {
			return err
		}
	}
	return nil
}

func (r *rig) spawn(program string, args ...string) (*exec.Cmd, error) {
	command := exec.Command(program, args...)
	command.Env = append(os.Environ(), "KUBECONFIG="+r.cluster.OperatorKubeconfig)
	command.Stderr = os.Stderr
	if err := command.Start(); err != nil {
		return nil, err
	}
	r.closers = append(r.closers, func() error { return errors.Join(command.Process.Signal(os.Interrupt), command.Wait()) })
	return command, nil
}

func freeAddresses(count int) (addresses []string, err error) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses, nil
}
