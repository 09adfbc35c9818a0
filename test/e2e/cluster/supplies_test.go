//go:build e2e

package cluster_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/name"
	registryv1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	. "github.com/onsi/ginkgo/v2"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/images"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
)

// The release is installed with one tag, and upgraded to the same programs under another.
const (
	firstTag  = "before"
	secondTag = "after"
)

// buildImages writes the shipped definitions on a debootstrap base, and a stand-in for the CUDA image.
func buildImages(ctx context.Context, tarball string) error {
	if err := run(ctx, "make", "--no-print-directory", "-C", checkout, "speech-tools"); err != nil {
		return err
	}
	definitions, err := images.Select("nova", "operator", "nodeagent", "satellite", "speech-whisper", "speech-piper")
	if err != nil {
		return err
	}
	builder := images.Builder{
		Source: checkout, Cache: filepath.Join(cacheDir, "images"),
		Arch: images.HostArch, Base: images.Debootstrap, Version: "test", Progress: GinkgoWriter,
	}
	built := map[string]registryv1.Image{}
	for _, definition := range definitions {
		if built[definition.Name], err = builder.Build(ctx, definition); err != nil {
			return err
		}
	}
	if built["speech-faster-whisper-cuda"], err = withoutCUDA(built["speech-whisper"]); err != nil {
		return err
	}
	tagged := map[name.Tag]registryv1.Image{}
	for short, image := range built {
		first, firstErr := images.Reference(images.Registry, short, firstTag)
		second, secondErr := images.Reference(images.Registry, short, secondTag)
		tagged[first], tagged[second], err = image, image, errors.Join(err, firstErr, secondErr)
	}
	if err != nil {
		return err
	}
	return images.WriteTarball(tarball, tagged)
}

// withoutCUDA makes a pod that is placed on a simulated card compute on the CPU. Of two flags with
// one name, the later holds.
func withoutCUDA(whisper registryv1.Image) (registryv1.Image, error) {
	file, err := whisper.ConfigFile()
	if err != nil {
		return nil, err
	}
	config := file.Config
	config.Entrypoint = []string{"sh", "-c", `exec nova "$@" --device=cpu --precision= ` +
		"--runtime=" + runtimes.DefaultRecogniser + " --model=" + runtimes.DefaultRecognitionModel, "sh"}
	return mutate.Config(whisper, config)
}

// prepareSpeech fetches the default models, which the nodes cannot, and records a sentence.
func prepareSpeech(ctx context.Context, dir, sentence string) ([]byte, error) {
	host, err := hosted.NewHost(ctx, dir)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(host.Prepare(ctx, runtimes.DefaultRecogniser, runtimes.DefaultRecognitionModel),
		host.Prepare(ctx, runtimes.DefaultSynthesiser, runtimes.DefaultVoiceModel)); err != nil {
		return nil, fmt.Errorf("fetch the speech models: %w", err)
	}
	novaBinary = host.Nova
	voice, err := host.Start(ctx, runtimes.DefaultSynthesiser, runtimes.DefaultVoiceModel)
	if err != nil {
		return nil, err
	}
	defer voice.Stop()
	return voice.Say(ctx, &enginev1.SynthesizeRequest{Text: sentence, Settings: map[string]string{"variation": "0"}})
}

// seedModels copies the default models, and Whisper's converted form, into a node's cache.
func seedModels(ctx context.Context, nodeCache string) error {
	models := filepath.Join(nodeCache, "models")
	arguments := []string{"--recursive", "--reflink=auto", "--target-directory", models}
	for _, pattern := range []string{runtimes.DefaultVoiceModel + "-*", "*" + filepath.Base(runtimes.DefaultRecognitionModel) + "-*", runtimes.Whisper + "-*"} {
		matches, _ := filepath.Glob(filepath.Join(cacheDir, "models", pattern))
		arguments = append(arguments, matches...)
	}
	return errors.Join(os.MkdirAll(models, 0o755), run(ctx, "cp", arguments...), run(ctx, "chown", "-R", "65532:65532", models))
}

func run(ctx context.Context, program string, arguments ...string) error {
	if output, err := exec.CommandContext(ctx, program, arguments...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}
