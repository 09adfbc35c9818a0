// Command serve runs a fake camera for the browser's specs. It prints how to reach it as JSON, and
// ends with its standard input.
package main

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"os"
	"time"

	"nova.home.arpa/nova/test/e2e/cameras/fakecamera"
)

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	camera, err := fakecamera.Start(ctx, fakecamera.Dawn)
	cancel()
	if err != nil {
		log.Fatal(err)
	}
	defer camera.Close()
	if json.NewEncoder(os.Stdout).Encode(map[string]string{"url": camera.URL, "username": fakecamera.Username, "password": fakecamera.Password}) == nil {
		_, _ = io.Copy(io.Discard, os.Stdin)
	}
}
