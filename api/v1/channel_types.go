package v1

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Channel is a way to reach people's phones, and on Telegram and Discord a way for them to write to
// Nova. It serves only the people that it lists.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=nova
// +kubebuilder:printcolumn:name="Called",type=string,JSONPath=".spec.displayName"
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
type Channel struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Which service it is, and who is reached there.
	// +required
	Spec ChannelSpec `json:"spec"`

	// Ready means that the service took the last message to each person, and that Nova hears its chats.
	// +optional
	Status CommonStatus `json:"status,omitzero"`
}

// Common implements Object.
func (c *Channel) Common() *CommonStatus { return &c.Status }

// ChannelList is a list of Channels.
// +kubebuilder:object:root=true
type ChannelList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`
	Items           []Channel `json:"items"`
}

// ChannelSpec names a service, and people's accounts there.
// +kubebuilder:validation:XValidation:rule="[has(self.homeAssistant), has(self.ntfy), has(self.telegram), has(self.discord)].exists_one(given, given)",message="set exactly one of homeAssistant, ntfy, telegram and discord"
// +kubebuilder:validation:XValidation:rule="!has(self.homeAssistant) || !has(self.people) || self.people.all(p, p.account.matches('^(notify[.])?mobile_app_[a-z0-9_]+$'))",message="give each account as the phone's action in Home Assistant, such as notify.mobile_app_sams_phone"
// +kubebuilder:validation:XValidation:rule="!has(self.ntfy) || !has(self.people) || self.people.all(p, p.account.matches('^[-_A-Za-z0-9]{1,64}$'))",message="give each account as an ntfy topic, in at most 64 letters, digits, '-' and '_'"
// +kubebuilder:validation:XValidation:rule="!has(self.telegram) && !has(self.discord) || !has(self.people) || self.people.all(p, p.account.matches('^[1-9][0-9]{0,19}$'))",message="give each account as the user's id, a number in quotes; a user name can change hands, and a group is nobody"
type ChannelSpec struct {
	// What people call it.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	DisplayName string `json:"displayName,omitempty"`

	// Notifications in Home Assistant's phone app.
	// +optional
	HomeAssistant *PhoneNotifications `json:"homeAssistant,omitempty"`

	// Notifications in the ntfy app. Nova sends them, and reads no topic.
	// +optional
	Ntfy *NtfyServer `json:"ntfy,omitempty"`

	// A Telegram bot.
	// +optional
	Telegram *ChatBot `json:"telegram,omitempty"`

	// A Discord bot.
	// +optional
	Discord *ChatBot `json:"discord,omitempty"`

	// Who is reached here. Whoever holds a Telegram or Discord account talks to Nova as that person.
	// +optional
	// +listType=map
	// +listMapKey=account
	// +kubebuilder:validation:MaxItems=32
	People []ChannelAccount `json:"people,omitempty"`
}

// UsesOutside reports whether the outside workload carries its messages.
func (s ChannelSpec) UsesOutside() bool { return s.HomeAssistant == nil }

// Bot is its Telegram or Discord bot, or nil.
func (s ChannelSpec) Bot() *ChatBot { return cmp.Or(s.Telegram, s.Discord) }

// SecretRef is the Secret that its service takes, or nil.
func (s ChannelSpec) SecretRef() *SecretKeyRef {
	switch {
	case s.Ntfy != nil:
		return s.Ntfy.TokenSecretRef
	case s.Bot() != nil:
		return &s.Bot().TokenSecretRef
	}
	return nil
}

// URL is its service's address, and empty for Home Assistant.
func (s ChannelSpec) URL() string {
	switch {
	case s.Ntfy != nil:
		return cmp.Or(s.Ntfy.URL, "https://ntfy.sh")
	case s.Telegram != nil:
		return cmp.Or(s.Telegram.URL, "https://api.telegram.org")
	case s.Discord != nil:
		return cmp.Or(s.Discord.URL, "https://discord.com/api/v10")
	}
	return ""
}

// PhoneNotifications go through the Household's own Home Assistant, and so need no settings.
type PhoneNotifications struct{}

// NtfyServer is where ntfy's topics are.
type NtfyServer struct {
	// The server's address, without a topic. https://ntfy.sh when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="isURL(self) && self.matches('^https?://[^/@?#]+/?$')",message="use the server's address alone, such as https://ntfy.example.org; the topic is each person's account"
	URL string `json:"url,omitempty"`

	// The Secret that holds an access token, for a server that has accounts.
	// +optional
	TokenSecretRef *SecretKeyRef `json:"tokenSecretRef,omitempty"`
}

// ChatBot is Nova's own account at a chat service.
type ChatBot struct {
	// The Secret that holds the bot's token.
	// +required
	TokenSecretRef SecretKeyRef `json:"tokenSecretRef"`

	// Sends messages, and reads none.
	// +optional
	SendOnly bool `json:"sendOnly,omitempty"`

	// The address of a server of your own that has the service's API. The service's own when empty.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="isURL(self) && self.matches('^https?://[^/@?#]+(/[^?#]*)?$')",message="use an address such as https://bots.example.org, with no token or query in it"
	URL string `json:"url,omitempty"`
}

// ChannelAccount says whose an account is.
type ChannelAccount struct {
	// The name of the Person.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Person string `json:"person"`

	// Their phone's action in Home Assistant, such as notify.mobile_app_sams_phone; their ntfy topic;
	// or the number that is their user id at Telegram or Discord, in quotes.
	// +required
	// +kubebuilder:validation:MaxLength=128
	Account string `json:"account"`
}
