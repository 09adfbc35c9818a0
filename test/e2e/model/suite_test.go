//go:build e2e

// Package model_test runs the language tier against a real llama-server. The model is far too small
// to be right, so these specs judge the plumbing and never its wisdom.
package model_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"nova.home.arpa/nova/internal/cache"
	"nova.home.arpa/nova/test/e2e/smol"
)

func TestModel(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "Language model", Label("model"))
}

var modelFile string

var _ = BeforeSuite(func() {
	output, err := exec.Command("make", "-C", "../../..", "llama-tools").CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s", output)
	dir, err := cache.Dir()
	Expect(err).NotTo(HaveOccurred())
	GinkgoT().Setenv("PATH", filepath.Join(dir, "tools", "llama", "bin")+":"+os.Getenv("PATH"))
	modelFile, err = smol.Model(smol.Smallest)
	Expect(err).NotTo(HaveOccurred())
})
