//go:build e2e

package agent_test

import (
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/skills"
)

var _ = Describe("The manual's script for manifests in git", func() {
	It("hands on a commit that passes, and nothing else", func(ctx SpecContext) {
		dir := GinkgoT().TempDir()
		repository, bin := filepath.Join(dir, "household"), filepath.Join(dir, "bin")
		ci := &follower{dir: repository, values: map[string]string{
			"BIN": bin, "DIR": dir, "GIT_CONFIG_GLOBAL": write(filepath.Join(dir, "gitconfig"), "[user]\nname = Owner\nemail = owner@example.net\n"),
		}}
		run := func(script string) (string, error) {
			printed, err := ci.shell(ctx, script).CombinedOutput()
			return string(printed), err
		}
		Expect(os.Chmod(write(filepath.Join(bin, "kubectl"), "#!/bin/sh\ncat \"$6\"/* >>\"$DIR/applied\"\n"), 0o700)).To(Succeed())
		Expect(os.Symlink(novaproc.Binary(), filepath.Join(bin, "nova"))).To(Succeed())
		const lamp = "apiVersion: nova.home.arpa/v1\nkind: Device\nmetadata: {name: light.arc}\nspec: {aliases: [beacon]}\n"
		write(filepath.Join(repository, "deploy"), must(skills.Blocks(filepath.Join(checkout, "docs", "gitops.md")))[0].Text)
		write(filepath.Join(repository, "manifests", "lamp.yaml"), lamp)
		write(filepath.Join(repository, "homes", "flat.json"),
			`{"temperature_unit": "°C", "areas": [{"id": "den", "name": "Den"}], "entities": [{"entity_id": "light.arc", "name": "Arc lamp", "area": "den", "state": "off"}]}`)
		write(filepath.Join(repository, "phrases", "lamp.jsonl"), `{"text": "turn on the beacon", "expect": {"light.arc": {"state": "on"}}}`)
		printed, err := run(`git init -q --bare ../origin; git init -q; git remote add origin ../origin; git add .; git commit -qm Good; git tag good
			sh deploy flux; echo uncommitted >>manifests/lamp.yaml; sh deploy kubectl`)
		Expect(err).NotTo(HaveOccurred(), printed)

		for mistake, complaint := range map[string]string{
			`sed -i s/aliases/alias/ manifests/lamp.yaml`:  `did you mean "aliases"`,
			`sed -i s/beacon/pharos/ manifests/lamp.yaml`:  "1 of 1 cases missed",
			`git rm -qr phrases`:                           "no such file",
			`echo '{"kind": "Secret"}' >manifests/it.json`: "A Secret is committed",
		} {
			printed, err := run(`git reset -q --hard good; ` + mistake + `; git add -A; git commit -qm Bad; sh deploy flux || sh deploy kubectl`)
			Expect(err).To(HaveOccurred(), mistake)
			Expect(printed).To(ContainSubstring(complaint))
		}
		Expect(run(`git -C ../origin log --format=%s live; cat ../applied`)).To(Equal("Good\n" + lamp))
	}, SpecTimeout(5*time.Minute))
})
