// Package kube reaches a household in a cluster through the Kubernetes API. It reads the few fields
// that it needs as plain JSON, since a typed client would cost every nova process its memory.
package kube

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/pki"
)

const requestTimeout = 15 * time.Second

// Target chooses a household as kubectl's flags of the same names would.
type Target struct{ Kubeconfig, Context, Namespace string }

// Household is one namespace's Nova.
type Household struct {
	Namespace string
	// PageURL is empty until an ingress serves the page.
	PageURL     string
	Credentials *pki.Credentials

	config *rest.Config
	client *http.Client
	server *url.URL
}

var (
	errNotFound = errors.New("not found")
	errConflict = errors.New("someone else keeps changing it")
)

// Find reads the household's address and the command line's certificate.
func Find(ctx context.Context, target Target) (*Household, error) {
	return FindAs(ctx, target, pki.CLI)
}

// FindAs is Find with that role's certificate.
func FindAs(ctx context.Context, target Target, role pki.Role) (*Household, error) {
	h, err := open(target)
	if err != nil {
		return nil, err
	}
	var household struct{ Status struct{ URL string } }
	err = h.get(ctx, h.server.JoinPath("apis", v1.APIVersion, "namespaces", h.Namespace, "households", v1.HouseholdName), &household)
	if errors.Is(err, errNotFound) {
		return nil, fmt.Errorf("there is no Household in the namespace %q; kubectl get households --all-namespaces lists them", h.Namespace)
	}
	if err != nil {
		return nil, fmt.Errorf("read the Household: %w", err)
	}
	h.PageURL = household.Status.URL
	h.Credentials, err = h.Identity(ctx, role)
	return h, err
}

// Identity returns the certificate that the operator keeps for a workload.
func (h *Household) Identity(ctx context.Context, role pki.Role) (*pki.Credentials, error) {
	name := "nova-" + string(role) + "-tls"
	var secret struct{ Data map[string][]byte }
	err := h.get(ctx, h.core(h.Namespace, "secrets", name), &secret)
	if errors.Is(err, errNotFound) {
		return nil, fmt.Errorf("the operator has not made the Secret %s in %q; check that it runs, and watches that namespace", name, h.Namespace)
	}
	if err != nil {
		return nil, fmt.Errorf("read the Secret %s: %w", name, err)
	}
	return pki.FromSource(func() (pki.Bundle, error) { return pki.BundleOf(secret.Data), nil })
}

// Namespaces lists those that hold a Household, among the ones named or else among all.
func Namespaces(ctx context.Context, among []string) (found []string, err error) {
	h, err := open(Target{})
	if err != nil {
		return nil, err
	}
	group := h.server.JoinPath("apis", v1.APIVersion)
	lists := []*url.URL{group.JoinPath("households")}
	if len(among) > 0 {
		lists = nil
	}
	for _, namespace := range among {
		lists = append(lists, group.JoinPath("namespaces", namespace, "households"))
	}
	for _, address := range lists {
		var households struct {
			Items []struct{ Metadata struct{ Namespace string } }
		}
		if err := h.get(ctx, address, &households); err != nil {
			return nil, fmt.Errorf("list the Households: %w", err)
		}
		for _, household := range households.Items {
			found = append(found, household.Metadata.Namespace)
		}
	}
	return found, nil
}

// Service is where pods reach the workload of that role.
func (h *Household) Service(role pki.Role) string {
	return "nova-" + string(role) + "." + h.Namespace + ".svc:" + grpcPort
}

func open(target Target) (*Household, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = target.Kubeconfig
	overrides := &clientcmd.ConfigOverrides{CurrentContext: target.Context}
	overrides.Context.Namespace = target.Namespace
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)

	h := &Household{}
	var err error
	if h.config, err = loader.ClientConfig(); clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("found no kubeconfig; name one with --kubeconfig or $KUBECONFIG (k3s writes /etc/rancher/k3s/k3s.yaml)")
	}
	if err == nil {
		h.Namespace, _, err = loader.Namespace()
	}
	if err == nil {
		h.client, err = rest.HTTPClientFor(h.config)
	}
	if err == nil {
		h.server, _, err = rest.DefaultServerUrlFor(h.config)
	}
	if err != nil {
		return nil, fmt.Errorf("read the kubeconfig: %w", err)
	}
	if problems := validation.IsDNS1123Label(h.Namespace); len(problems) > 0 {
		return nil, fmt.Errorf("%q is not a namespace's name, which has lower-case letters, digits and hyphens", h.Namespace)
	}
	return h, nil
}

func (h *Household) core(namespace string, elements ...string) *url.URL {
	return h.server.JoinPath("api/v1/namespaces", namespace).JoinPath(elements...)
}

func (h *Household) get(ctx context.Context, address *url.URL, object any) error {
	return h.call(ctx, http.MethodGet, address, nil, object)
}

// call sends one JSON value, unless that is nil, and decodes the answer into object.
func (h *Household) call(ctx context.Context, method string, address *url.URL, sent, object any) error {
	var content bytes.Buffer
	if sent != nil {
		if err := json.NewEncoder(&content).Encode(sent); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, address.String(), &content)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := h.client.Do(request)
	if err != nil {
		return fmt.Errorf("the Kubernetes API at %s does not answer: %w", h.server.Host, errors.Unwrap(err))
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case response.StatusCode == http.StatusOK, response.StatusCode == http.StatusCreated:
		return json.Unmarshal(body, object)
	case response.StatusCode == http.StatusNotFound:
		return errNotFound
	case response.StatusCode == http.StatusConflict:
		return errConflict
	}
	return refusal(response, body)
}

func refusal(response *http.Response, body []byte) error {
	said := struct{ Message string }{response.Status}
	_ = json.Unmarshal(body, &said) // A proxy's answer is not JSON, and then the status stands.
	return fmt.Errorf("the Kubernetes API refused: %s", strings.TrimSpace(said.Message))
}
