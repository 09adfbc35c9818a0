// Command start runs the tests' real Home Assistant for a person, until interrupted.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"nova.home.arpa/nova/test/e2e/realhass"
)

func main() {
	var options realhass.Options
	dir := flag.String("dir", "data/home-assistant", "where Home Assistant keeps its data")
	flag.StringVar(&options.Host, "host", "127.0.0.1", "the address to listen on")
	flag.IntVar(&options.Port, "port", 8123, "the port to listen on")
	flag.Parse()
	if err := run(*dir, options); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(dir string, options realhass.Options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	instance, err := realhass.StartWith(ctx, dir, options)
	if err != nil {
		return err
	}
	defer instance.Stop()
	fmt.Printf("Home Assistant is at %s. Log in as %q with the password in %s.\n", instance.URL, realhass.Owner, instance.PasswordFile())
	fmt.Printf("Connect Nova with:\n  nova up --home-assistant %s --token-file %s\n", instance.URL, instance.TokenFile)
	select {
	case <-ctx.Done():
	case <-instance.Exited():
		fmt.Printf("Home Assistant has stopped. Its log is in %s.\n", dir)
	}
	return nil
}
