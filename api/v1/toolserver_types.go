package v1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ToolServer is an MCP server whose tools background tasks may use.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Address",type=string,priority=1,JSONPath=".spec.url"
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type ToolServer struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Where it is, and which of its tools may be used.
	// +required
	Spec ToolServerSpec `json:"spec"`

	// Ready means that it answers, and has every tool that is declared.
	// +optional
	Status CommonStatus `json:"status,omitzero"`
}

// Common implements Object.
func (t *ToolServer) Common() *CommonStatus { return &t.Status }

// ToolServerList is a list of ToolServers.
// +kubebuilder:object:root=true
type ToolServerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []ToolServer `json:"items"`
}

// ToolServerSpec describes a ToolServer.
type ToolServerSpec struct {
	// Its Streamable HTTP endpoint, such as https://tools.example.org/mcp. A private address must be
	// in the Household's outside.allowedAddresses.
	// +required
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="isURL(self) && self.matches('^https?://[^/@?#]+(/[^#]*)?$')",message="use an address such as https://tools.example.org/mcp, with no password in it"
	URL string `json:"url"`

	// The Secret that holds its bearer token, if it wants one.
	// +optional
	TokenSecretRef *SecretKeyRef `json:"tokenSecretRef,omitempty"`

	// The tools that may be used. No other is, whatever the server offers.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=64
	Tools []DeclaredTool `json:"tools,omitempty"`
}

// DeclaredTool is one tool, and what it takes to call it.
type DeclaredTool struct {
	// Its name on the server.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	Name string `json:"name"`

	// An ordinary tool is called unasked, so choose that only for one that changes nothing and may be
	// sent whatever a task has read. Each call of a sensitive one waits for an adult's tap.
	// +required
	Risk Risk `json:"risk"`
}
