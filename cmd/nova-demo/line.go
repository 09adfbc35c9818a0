//go:build js

package main

import (
	"context"
	"errors"
	"io"
	"net/http"
	"syscall/js"

	"github.com/coder/websocket"

	"nova.home.arpa/nova/cmd/nova/demo"
)

// maxWaiting is how many of the page's messages may wait for a socket. One more hangs up.
const maxWaiting = 1024

type message = map[string]any

// line is the MessagePort of one request or socket. web/demo/line.ts describes what goes over it.
type line struct {
	port     js.Value
	incoming chan []byte
}

// answer carries one of the page's calls to the dashboard, until either side hangs up.
func answer(household *demo.Demo, call, port js.Value) {
	ctx, hangUp := context.WithCancel(context.Background())
	defer hangUp()
	l := line{port, make(chan []byte, maxWaiting)}
	// JavaScript waits for this function, so it must not block.
	receive := js.FuncOf(func(_ js.Value, arguments []js.Value) any {
		if data := arguments[0].Get("data"); data.IsNull() {
			hangUp()
		} else {
			select {
			case l.incoming <- fromJS(data):
			default:
				hangUp()
			}
		}
		return nil
	})
	defer receive.Release()
	port.Set("onmessage", receive)
	defer port.Set("onmessage", nil)

	carry := l.carryRequest
	if call.Get("kind").String() == "socket" {
		carry = l.carrySocket
	}
	end := message{"kind": "end", "code": int(websocket.StatusNormalClosure), "reason": ""}
	err := carry(ctx, household, call)
	if closed, ok := errors.AsType[websocket.CloseError](err); ok {
		end["code"], end["reason"] = int(closed.Code), closed.Reason
	} else if err != nil {
		end["code"] = int(websocket.StatusAbnormalClosure)
	}
	l.post(end)
}

func (l line) carryRequest(ctx context.Context, household *demo.Demo, call js.Value) error {
	header, pairs := http.Header{}, call.Get("headers")
	for i := range pairs.Length() {
		header.Add(pairs.Index(i).Index(0).String(), pairs.Index(i).Index(1).String())
	}
	response, err := household.Request(ctx, call.Get("method").String(), call.Get("route").String(), header, fromJS(call.Get("body")))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var headers []any
	for name := range response.Header {
		headers = append(headers, []any{name, response.Header.Get(name)})
	}
	l.post(message{"kind": "open", "status": response.StatusCode, "headers": headers})
	_, err = io.Copy(l, response.Body)
	return err
}

func (l line) carrySocket(ctx context.Context, household *demo.Demo, call js.Value) error {
	socket, err := household.Socket(ctx, call.Get("route").String())
	if err != nil {
		return err
	}
	defer socket.CloseNow()
	l.post(message{"kind": "open", "status": http.StatusSwitchingProtocols, "headers": []any{}})
	go func() {
		for {
			select {
			case data := <-l.incoming:
				_ = socket.Write(ctx, websocket.MessageBinary, data) // A failure ends the reads too.
			case <-ctx.Done():
				return
			}
		}
	}()
	for {
		_, data, err := socket.Read(ctx)
		if err != nil {
			return err
		}
		_, _ = l.Write(data)
	}
}

// Write sends the page one message of data.
func (l line) Write(data []byte) (int, error) {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	l.post(message{"kind": "data", "data": array})
	return len(data), nil
}

func (l line) post(m message) { l.port.Call("postMessage", m) }

func fromJS(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}
