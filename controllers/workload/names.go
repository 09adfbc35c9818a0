package workload

import (
	"fmt"

	"nova.home.arpa/nova/internal/pki"
)

// Labels and annotations on what the operator makes.
const (
	LabelName       = "app.kubernetes.io/name"
	LabelManagedBy  = "app.kubernetes.io/managed-by"
	LabelComponent  = "app.kubernetes.io/component"
	LabelSatellite  = "nova.home.arpa/satellite"
	LabelEngine     = "nova.home.arpa/engine"
	LabelEngineKind = "nova.home.arpa/engine-kind"
	// LabelDevice tells an engine's GPU pod from its CPU pod.
	LabelDevice = "nova.home.arpa/device"
	// LabelSeat tells apart an engine's pods on different cards.
	LabelSeat = "nova.home.arpa/seat"
	// AnnotationCard and AnnotationDeclared make Deployments and pods the ledger of GPU memory.
	AnnotationCard     = "nova.home.arpa/card"
	AnnotationDeclared = "nova.home.arpa/declared-mib"
)

// Manager is the operator's name as a field manager, and in LabelManagedBy.
const Manager = "nova-operator"

// ClaimName names the volume that holds a household's database.
const ClaimName = "nova-data"

const (
	grpcPort   = 7443
	httpPort   = 8080
	healthPort = 8081
	// replyPort is where ESPHome devices fetch their sounds.
	replyPort = 7480
)

// Name is what the Deployment, Service and NetworkPolicy of one of the household's workloads are called.
func Name(role pki.Role) string { return "nova-" + string(role) }

// CertificateName names the Secret that holds a workload's certificate.
func CertificateName(workload string) string { return workload + "-tls" }

// Labels select the pods of one role.
func Labels(role pki.Role) map[string]string {
	return map[string]string{LabelName: "nova", LabelManagedBy: Manager, LabelComponent: string(role)}
}

func address(service, namespace string, port int) string {
	return fmt.Sprintf("%s.%s.svc:%d", service, namespace, port)
}

func listen(port int) string { return fmt.Sprintf("--listen=:%d", port) }
