//go:build js

// Command nova-demo is a whole Nova in a browser's worker. `make demo` builds it, and
// workloads/dashboard/web/demo/worker.ts starts it.
package main

import (
	"context"
	"os"
	"syscall/js"

	"nova.home.arpa/nova/cmd/nova/demo"
)

func main() {
	household, err := demo.Start(context.Background(), "/nova", os.Getenv("TZ"))
	if err != nil {
		panic(err)
	}
	js.Global().Call("onNovaReady", js.FuncOf(func(_ js.Value, arguments []js.Value) any {
		go answer(household, arguments[0], arguments[1])
		return nil
	}))
	household.Live()
	panic(household.Close())
}
