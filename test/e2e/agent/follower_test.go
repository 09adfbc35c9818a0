//go:build e2e

package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"
	"sigs.k8s.io/yaml"

	"nova.home.arpa/nova/test/skills"
)

// follower is an agent that knows nothing but the skills, and the values that their tables ask for.
type follower struct {
	dir    string
	values map[string]string
	// onProposal is the agent telling the owner.
	onProposal func(id string)
	// printed is all that the shell has printed.
	printed string

	session *mcp.ClientSession
	last    []byte
}

func (f *follower) follow(ctx context.Context, skill string) {
	// Each skill is a new conversation.
	defer func() {
		if f.session != nil {
			Expect(f.session.Close()).To(Succeed())
		}
		f.session = nil
	}()
	for _, block := range must(skills.Blocks(filepath.Join(checkout, "skills", skill, "SKILL.md"))) {
		if block.Label == skills.Unrun {
			continue
		}
		By(fmt.Sprintf("%s: %.60q", skill, block.Text))
		switch block.Label {
		case skills.Shell:
			printed, err := f.shell(ctx, block.Text).CombinedOutput()
			Expect(err).NotTo(HaveOccurred(), string(printed))
			f.printed += string(printed)
		case skills.Draft:
			f.values["DRAFT"] = f.fill(block.Text).(string)
		default:
			f.call(ctx, block.Text)
		}
	}
}

func (f *follower) shell(ctx context.Context, script string) *exec.Cmd {
	command := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", script)
	command.Dir, command.Env = f.dir, append(os.Environ(), "PATH="+f.values["BIN"]+":"+os.Getenv("PATH"))
	for name, value := range f.values {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

// fill puts in the values and the last result's fields.
func (f *follower) fill(value any) any {
	switch value := value.(type) {
	case string:
		return os.Expand(value, func(name string) string {
			if known, found := f.values[name]; found {
				return known
			}
			field := gjson.GetBytes(f.last, name)
			Expect(field.Exists()).To(BeTrue(), "the skill uses %s, which is neither a value nor in %s", name, f.last)
			return field.String()
		})
	case map[string]any:
		for key := range value {
			value[key] = f.fill(value[key])
		}
	case []any:
		for i := range value {
			value[i] = f.fill(value[i])
		}
	}
	return value
}

func (f *follower) call(ctx context.Context, text string) {
	var step struct {
		Tool                     string
		Arguments, Expect, Until map[string]any
	}
	Expect(yaml.UnmarshalStrict([]byte(text), &step)).To(Succeed())
	f.fill([]any{step.Arguments, step.Expect, step.Until})
	if f.session == nil {
		server := f.shell(ctx, `exec nova mcp --data "$NOVA_DATA"`)
		server.Stderr = GinkgoWriter
		f.session = must(mcp.NewClient(&mcp.Implementation{Name: "follower"}, nil).Connect(ctx, &mcp.CommandTransport{Command: server}, nil))
	}
	call := func() (any, error) {
		result := must(f.session.CallTool(ctx, &mcp.CallToolParams{Name: step.Tool, Arguments: step.Arguments}))
		if result.IsError {
			return nil, fmt.Errorf("%s: %s", step.Tool, result.Content[0].(*mcp.TextContent).Text)
		}
		f.last = must(json.Marshal(result.StructuredContent))
		return gjson.ParseBytes(f.last).Value(), nil
	}
	if step.Until != nil {
		patience := time.Minute
		if step.Until["speechReady"] != nil {
			patience = 15 * time.Minute // A first start downloads the models.
		}
		Eventually(ctx, call).WithTimeout(patience).Should(having(step.Until))
	} else {
		Expect(call()).To(having(step.Expect))
	}
	if id := gjson.GetBytes(f.last, "proposal.id"); id.Exists() {
		f.onProposal(id.String())
	}
}

// having matches JSON that has all of wanted, and may have other fields.
func having(wanted any) OmegaMatcher {
	switch wanted := wanted.(type) {
	case map[string]any:
		fields := []OmegaMatcher{Not(BeNil())}
		for key, value := range wanted {
			fields = append(fields, HaveKeyWithValue(key, having(value)))
		}
		return And(fields...)
	case []any:
		var elements []any
		for _, element := range wanted {
			elements = append(elements, having(element))
		}
		return HaveExactElements(elements...)
	default:
		return Equal(wanted)
	}
}
