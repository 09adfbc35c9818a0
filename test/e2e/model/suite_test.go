//go:build e2e

// Package model_test runs the language tier against a real llama-server. The model is far too small
// to be right, so these specs judge the plumbing and never its wisdom.
package model_test

import (
	"os/exec"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestModel(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "Language model", Label("model"))
}

var modelFile string

var _ = BeforeSuite(func() {
	_, err := exec.LookPath("llama-server")
	Expect(err).NotTo(HaveOccurred(), "run this suite with: make e2e LABEL=model")
	modelFile = smallModel()
})
