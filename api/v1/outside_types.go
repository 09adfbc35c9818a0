package v1

// OutsideSettings say how far Nova reaches beyond the house. Each part is off until it is set.
// +kubebuilder:validation:XValidation:rule="!has(self.lookup) || has(self.search)",message="set search.url to your SearXNG, which a lookup asks"
type OutsideSettings struct {
	// The private addresses that searches, tools, monitors, channels and webhooks may call. All others
	// are refused. Give an address such as 192.168.1.20, a network such as 10.43.0.0/16 or a host's
	// name. An address or a name with a port, such as nas.lan:8080, opens that port alone.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=259
	// +kubebuilder:validation:items:XValidation:rule="isIP(self) || isCIDR(self) || self.matches('^([A-Za-z0-9]([-.A-Za-z0-9]*[A-Za-z0-9])?|[[][:0-9A-Fa-f]+[]])(:[1-9][0-9]{0,4})?$')",message="give an address such as 192.168.1.20, a network such as 10.43.0.0/16, or a host such as nas.lan:8080, with no scheme or path"
	AllowedAddresses []string `json:"allowedAddresses,omitempty"`

	// The SearXNG that lookups and monitors ask.
	// +optional
	Search *SearchSettings `json:"search,omitempty"`

	// Looks a question up on the web, once, when Nova cannot answer it. This leaves the house: the
	// search engines behind your SearXNG learn the question's words.
	// +optional
	Lookup *LookupSettings `json:"lookup,omitempty"`

	// Lets people start background tasks, which use the tools of your ToolServers.
	// +optional
	Tasks *TaskSettings `json:"tasks,omitempty"`
}

// Allowed lists the private addresses that may be called. The settings may be nil.
func (o *OutsideSettings) Allowed() []string {
	if o == nil {
		return nil
	}
	return o.AllowedAddresses
}

// SearchServer is the household's SearXNG, or nil. The settings may be nil.
func (o *OutsideSettings) SearchServer() *SearchSettings {
	if o == nil {
		return nil
	}
	return o.Search
}

// SearchSettings name a SearXNG.
type SearchSettings struct {
	// Its address, such as http://searxng.lan:8080. Its search.formats must include json.
	// +required
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="isURL(self) && self.matches('^https?://[^/@?#]+(/[^?#]*)?$')",message="use an address such as http://searxng.lan:8080, with no password or query in it"
	URL string `json:"url"`

	// The language of the results, such as en or en-GB. SearXNG's own choice when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=16
	// +kubebuilder:validation:Pattern=`^[a-z]{2,3}(-[A-Za-z]{2,4})?$`
	Language string `json:"language,omitempty"`
}

// Askers is who may ask for something. A voice that Nova does not know counts as a guest's.
// +kubebuilder:validation:Enum=adults;household;everyone
type Askers string

// Those who may ask.
const (
	AskersAdults    Askers = "adults"
	AskersHousehold Askers = "household"
	AskersEveryone  Askers = "everyone"
)

// Include reports whether someone of that role may ask.
func (a Askers) Include(role Role) bool {
	return role == RoleOwner || role == RoleAdult || a == AskersEveryone || a == AskersHousehold && role == RoleChild
}

// LookupSettings bound the web lookup.
type LookupSettings struct {
	// Whose questions are looked up. The household is everyone but guests and unknown voices. All but
	// adults get strict safe search.
	// +optional
	// +kubebuilder:default=everyone
	Askers Askers `json:"askers,omitempty"`

	// The most lookups in an hour, for the whole house.
	// +optional
	// +kubebuilder:default=30
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	PerHour int32 `json:"perHour,omitempty"`
}

// TaskSettings say who starts background tasks, and what works on them.
type TaskSettings struct {
	// Who may start one. The household is everyone but guests and unknown voices.
	// +optional
	// +kubebuilder:default=adults
	Askers Askers `json:"askers,omitempty"`

	// The InferenceEngine, with the language role, that works on tasks. The household's own language
	// model does when this is empty, or when that engine does not answer.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Engine string `json:"engine,omitempty"`

	// Your own agent, which is handed each task whole. A model works on the task when the agent
	// cannot be reached.
	// +optional
	Agent *TaskAgent `json:"agent,omitempty"`
}

// TaskAgent is a tool that takes a request in words, and returns the result in words.
type TaskAgent struct {
	// The ToolServer that has it.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	ToolServer string `json:"toolServer"`

	// One of the tools that the ToolServer declares.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	Tool string `json:"tool"`

	// The tool's argument that takes the request.
	// +optional
	// +kubebuilder:default=prompt
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	Argument string `json:"argument,omitempty"`
}
