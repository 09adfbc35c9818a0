package v1

import "k8s.io/apimachinery/pkg/api/resource"

// Cluster holds what matters only under the operator.
type Cluster struct {
	// The node that runs home and holds its database. Choose the host that is always on. Any node
	// when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use a node's name as kubectl get nodes prints it"
	HomeNode string `json:"homeNode,omitempty"`

	// The volume for the household's database. It outlives the Household.
	// +optional
	Storage Storage `json:"storage,omitzero"`

	// How browsers and phones reach the panel. Without it, only kubectl port-forward does.
	// +optional
	Ingress *Ingress `json:"ingress,omitempty"`
}

// Storage describes the volume for the household's database.
type Storage struct {
	// The StorageClass to claim it from; the cluster's default when empty. A claim keeps the class
	// that it was made with.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="use a name that kubectl get storageclass prints"
	ClassName string `json:"className,omitempty"`

	// How much to claim, such as 5Gi. 2Gi when empty.
	// +optional
	Size *resource.Quantity `json:"size,omitempty"`
}

// Ingress is one way to reach the panel. Both use HTTPS, without which a browser withholds its
// microphone.
// +kubebuilder:validation:XValidation:rule="has(self.tailscale) != has(self.traefik)",message="set exactly one of tailscale and traefik"
type Ingress struct {
	// Serves the panel on your tailnet. It needs Tailscale's Kubernetes operator.
	// +optional
	Tailscale *TailscaleIngress `json:"tailscale,omitempty"`

	// Serves the panel on your own network through Traefik, which k3s includes.
	// +optional
	Traefik *TraefikIngress `json:"traefik,omitempty"`
}

// TailscaleIngress serves the panel on a tailnet.
type TailscaleIngress struct {
	// The panel's machine name, as in https://nova.your-tailnet.ts.net.
	// +optional
	// +kubebuilder:default=nova
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')",message="give only the machine's name, such as nova; Tailscale adds the tailnet's domain"
	Hostname string `json:"hostname,omitempty"`

	// Lets Tailscale sign in each Person who has a tailscaleLogin. Tailscale then runs inside the
	// dashboard's pod, and its operator is not needed.
	// +optional
	Identity *TailscaleIdentity `json:"identity,omitempty"`
}

// TailscaleIdentity joins the dashboard's own pod to a tailnet.
type TailscaleIdentity struct {
	// A Secret with an auth key from Tailscale's admin console. It is used once, to join.
	// +required
	AuthKeySecretRef SecretKeyRef `json:"authKeySecretRef"`
}

// TraefikIngress serves the panel through Traefik.
type TraefikIngress struct {
	// A name that resolves to your nodes, such as nova.home.arpa.
	// +required
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$') && !self.matches('^[0-9.]+$')",message="use a host name such as nova.home.arpa, not an IP address, and with no scheme or port"
	Host string `json:"host"`

	// A path to serve the panel under, such as /nova. The host's root when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:XValidation:rule="self.matches('^(/[A-Za-z0-9][-._~A-Za-z0-9]*)*$') && !self.matches('^/(api|assets|healthz|readyz)(/|$)')",message="use a path such as /nova, with no slash at the end, and not under /api or /assets"
	Path string `json:"path,omitempty"`

	// A TLS Secret with a certificate for the host. When empty, Traefik uses its default
	// certificate, which browsers warn about unless you have replaced it.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')",message="give the name of a TLS Secret in this namespace"
	TLSSecretName string `json:"tlsSecretName,omitempty"`
}

// URL is the panel's address.
func (t TraefikIngress) URL() string { return "https://" + t.Host + t.Path }
