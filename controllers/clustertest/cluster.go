// Package clustertest starts a real API server on loopback, and installs the chart in it with Helm.
// It has no kubelet, so no pod runs.
package clustertest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"nova.home.arpa/nova/controllers"
	"nova.home.arpa/nova/internal/cache"
)

// Namespace is the release's.
const Namespace = "nova-system"

const operatorUser = "system:serviceaccount:" + Namespace + ":nova-operator"

const auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - level: Metadata
    users: ["` + operatorUser + `"]
    verbs: [create, update, patch, delete, deletecollection]
`

// Cluster is a running control plane.
type Cluster struct {
	// Client may do anything, and so may whoever reads the file Kubeconfig.
	client.Client
	Kubeconfig string
	// Operator and OperatorKubeconfig have only the rights that the chart gives the operator.
	Operator           *rest.Config
	OperatorKubeconfig string
	// Root is the checkout.
	Root string

	dir, tools  string
	environment *envtest.Environment
}

// Start installs the programs if need be, and keeps its files in dir.
func Start(ctx context.Context, dir string) (*Cluster, error) {
	module, err := exec.CommandContext(ctx, "go", "env", "GOMOD").Output()
	if err != nil {
		return nil, fmt.Errorf("find the checkout: %w", err)
	}
	cacheDir, err := cache.Dir()
	if err != nil {
		return nil, err
	}
	c := &Cluster{Root: filepath.Dir(string(module)), dir: dir, tools: filepath.Join(cacheDir, "tools", "envtest", "bin")}
	if output, err := exec.CommandContext(ctx, "make", "-C", c.Root, "kubernetes-tools", "NOVA_CACHE="+cacheDir).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("install the control plane: %w\n%s", err, output)
	}
	policy := filepath.Join(dir, "audit-policy.yaml")
	if err := os.WriteFile(policy, []byte(auditPolicy), 0o600); err != nil {
		return nil, err
	}
	c.environment = &envtest.Environment{
		UseExistingCluster: new(false), BinaryAssetsDirectory: c.tools,
		ControlPlaneStartTimeout: 3 * time.Minute, ControlPlaneStopTimeout: time.Minute,
	}
	c.environment.ControlPlane.GetAPIServer().Configure().
		Set("audit-policy-file", policy).Set("audit-log-path", filepath.Join(dir, "audit.log")).
		Set("enable-admission-plugins", "OwnerReferencesPermissionEnforcement").
		Set("service-cluster-ip-range", "10.43.0.0/16")
	admin, err := c.environment.Start()
	if err != nil {
		return nil, fmt.Errorf("start the control plane: %w", err)
	}
	if err := c.install(ctx, admin); err != nil {
		return nil, errors.Join(err, c.Stop())
	}
	return c, nil
}

func (c *Cluster) install(ctx context.Context, admin *rest.Config) (err error) {
	if c.Client, err = client.New(admin, client.Options{Scheme: controllers.Scheme()}); err != nil {
		return err
	}
	user, err := c.environment.AddUser(envtest.User{Name: operatorUser}, nil)
	if err != nil {
		return err
	}
	limited, err := user.KubeConfig()
	if err != nil {
		return err
	}
	c.Operator, c.Kubeconfig, c.OperatorKubeconfig = user.Config(), filepath.Join(c.dir, "admin.kubeconfig"), filepath.Join(c.dir, "operator.kubeconfig")
	if err := errors.Join(os.WriteFile(c.Kubeconfig, c.environment.KubeConfig, 0o600), os.WriteFile(c.OperatorKubeconfig, limited, 0o600)); err != nil {
		return err
	}
	if _, err := c.Helm(ctx, "install", "nova", "charts/nova", "--create-namespace"); err != nil {
		return err
	}
	_, err = c.Kubectl(ctx, "", "wait", "--for=condition=Established", "crd", "--all", "--timeout=2m")
	return err
}

// Stop ends the control plane.
func (c *Cluster) Stop() error { return c.environment.Stop() }

// Command prepares one of Kubernetes' own programs, to run in the checkout as the administrator.
func (c *Cluster) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, filepath.Join(c.tools, program), append([]string{"--kubeconfig=" + c.Kubeconfig}, args...)...)
	command.Dir = c.Root
	command.Env = append(os.Environ(), "HOME="+c.dir)
	return command
}

// Helm runs Helm in the release's namespace.
func (c *Cluster) Helm(ctx context.Context, args ...string) (string, error) {
	return output(c.Command(ctx, "helm", append(args, "--namespace", Namespace)...))
}

// Kubectl runs kubectl with that standard input.
func (c *Cluster) Kubectl(ctx context.Context, input string, args ...string) (string, error) {
	command := c.Command(ctx, "kubectl", args...)
	command.Stdin = strings.NewReader(input)
	return output(command)
}

func output(command *exec.Cmd) (string, error) {
	printed, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", command, err, printed)
	}
	return string(printed), err
}

// Write is a request by the operator to change something, whether or not it did.
type Write struct {
	Verb      string
	ObjectRef struct{ Resource, Subresource, Namespace, Name string }
}

// Writes lists them all, from the API server's audit log.
func (c *Cluster) Writes() (writes []Write, err error) {
	log, err := os.ReadFile(filepath.Join(c.dir, "audit.log"))
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(log[:bytes.LastIndexByte(log, '\n')+1]) {
		var write Write
		if err := json.Unmarshal(line, &write); err != nil {
			return nil, fmt.Errorf("read the audit log: %w", err)
		}
		writes = append(writes, write)
	}
	return writes, nil
}
