// Package mqtt is Nova's own adapter, for devices on an MQTT broker.
package mqtt

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	paho "github.com/eclipse/paho.mqtt.golang"
	"golang.org/x/sync/errgroup"

	"nova.home.arpa/nova/api/adapterkit"
	adapterv1 "nova.home.arpa/nova/api/proto/nova/adapter/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/secrets"
)

const (
	// atMostOnce is the only quality of service at which neither this client nor the broker sends a message again.
	atMostOnce = 0
	// mqtt311 is the protocol's version, which every broker speaks.
	mqtt311 = 4
	// subscriptionRefused is the broker's answer for a topic that it will not send.
	subscriptionRefused = 0x80

	keepAlive, answerTime              = 10 * time.Second, 5 * time.Second
	firstRedialDelay, worstRedialDelay = 250 * time.Millisecond, 10 * time.Second
)

const brokerAway = adapterkit.Refusal("its broker is not connected")

// bridge joins a broker to the kit.
type bridge struct {
	spec    v1.MQTTAdapter
	adapter *adapterkit.Adapter
	// readers has, for each topic, what to do with its messages.
	readers map[string][]func(message []byte)

	mu sync.Mutex
	// client is nil between connections. Each has a new one, so nothing can be left over to send.
	client paho.Client
}

// Run serves the devices in its settings, where the environment says, until ctx ends.
func Run(ctx context.Context) error {
	b := &bridge{readers: map[string][]func([]byte){}}
	if err := adapterkit.ReadConfig(&b.spec); err != nil {
		return err
	}
	b.adapter = adapterkit.New(b.act)
	var devices []*adapterv1.Device
	for _, device := range b.spec.Devices {
		devices = append(devices, describe(device))
		b.listenTo(device)
	}
	b.adapter.Describe(devices...)
	b.adapter.SetProblem("it is connecting to " + string(b.spec.Broker))
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return b.adapter.Run(ctx) })
	group.Go(func() error {
		b.keepConnected(ctx)
		return nil
	})
	return group.Wait()
}

func (b *bridge) listenTo(device v1.MQTTDevice) {
	read := func(field v1.MQTTField, take func(text string)) {
		b.readers[field.Topic] = append(b.readers[field.Topic], func(message []byte) {
			if text, found := extract(field, message); found {
				take(text)
			}
		})
	}
	for _, capability := range device.Capabilities {
		read(capability.State, func(text string) { b.adapter.Set(device.Name, capability.Name, decode(capability, text)) })
	}
	if availability := device.Availability; availability != nil {
		read(availability.MQTTField, func(text string) { b.adapter.SetAvailable(device.Name, means(text, availability.Online)) })
	}
}

func (b *bridge) keepConnected(ctx context.Context) {
	delays := &backoff.ExponentialBackOff{InitialInterval: firstRedialDelay, Multiplier: 2, MaxInterval: worstRedialDelay}
	for {
		began := time.Now()
		err := b.connect(ctx)
		b.adapter.SetProblem(fmt.Sprintf("the broker at %s cannot be used: %v", b.spec.Broker, err))
		if time.Since(began) > worstRedialDelay {
			delays.Reset()
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(delays.NextBackOff()):
		}
	}
}

// connect returns when the connection has ended.
func (b *bridge) connect(ctx context.Context) error {
	options, err := b.options()
	if err != nil {
		return err
	}
	ctx, lose := context.WithCancelCause(ctx)
	defer lose(nil)
	client := paho.NewClient(options.SetDefaultPublishHandler(b.receive).SetConnectionLostHandler(func(_ paho.Client, err error) {
		lose(fmt.Errorf("the connection was lost: %w", err))
	}))
	defer client.Disconnect(0)
	if err := await(ctx, client.Connect()); err != nil {
		return err
	}
	b.use(client)
	defer b.use(nil)
	problem, err := b.subscribe(ctx, client)
	if err != nil {
		return err
	}
	for _, device := range b.spec.Devices {
		if device.Availability == nil {
			b.adapter.SetAvailable(device.Name, true)
		}
	}
	b.adapter.SetProblem(problem)
	<-ctx.Done()
	return context.Cause(ctx)
}

// options reads the Secrets each time, so that a new password needs no restart.
func (b *bridge) options() (*paho.ClientOptions, error) {
	options := paho.NewClientOptions().SetClientID("nova" + rand.Text()[:16]).SetProtocolVersion(mqtt311).SetUsername(b.spec.Username).
		SetCleanSession(true).SetAutoReconnect(false).SetKeepAlive(keepAlive).SetPingTimeout(answerTime).SetConnectTimeout(answerTime).SetWriteTimeout(time.Second)
	if ref := b.spec.PasswordSecretRef; ref != nil {
		password, err := secrets.Read(adapterkit.SecretFile(ref.Name, ref.Key))
		if err != nil {
			return nil, fmt.Errorf("read its password: %w", err)
		}
		options.SetPassword(password)
	}
	if !b.spec.TLS {
		return options.AddBroker("tcp://" + string(b.spec.Broker)), nil
	}
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if ref := b.spec.AuthoritySecretRef; ref != nil {
		authority, err := secrets.Read(adapterkit.SecretFile(ref.Name, ref.Key))
		if config.RootCAs = x509.NewCertPool(); err == nil && !config.RootCAs.AppendCertsFromPEM([]byte(authority)) {
			err = errors.New(ref.Path() + " holds no PEM certificate")
		}
		if err != nil {
			return nil, fmt.Errorf("read its authority: %w", err)
		}
	}
	return options.AddBroker("tls://" + string(b.spec.Broker)).SetTLSConfig(config), nil
}

// subscribe asks for every topic, which brings their retained messages. Its problem names one that was refused.
func (b *bridge) subscribe(ctx context.Context, client paho.Client) (problem string, err error) {
	topics := map[string]byte{}
	for topic := range b.readers {
		topics[topic] = atMostOnce
	}
	if len(topics) == 0 {
		return "", nil
	}
	token := client.SubscribeMultiple(topics, nil)
	if err := await(ctx, token); err != nil {
		return "", fmt.Errorf("subscribe: %w", err)
	}
	for topic, answer := range token.(*paho.SubscribeToken).Result() {
		if answer == subscriptionRefused {
			problem = max(problem, fmt.Sprintf("the broker does not let it read %s; check its access list", topic))
		}
	}
	return problem, nil
}

func await(ctx context.Context, token paho.Token) error {
	select {
	case <-token.Done():
		return token.Error()
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(2 * answerTime):
		return errors.New("it does not answer")
	}
}

// use changes the connection, and forgets what the last one reported: it may have changed since.
func (b *bridge) use(client paho.Client) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.client = client
	for _, device := range b.spec.Devices {
		b.adapter.SetAvailable(device.Name, false)
		for _, capability := range device.Capabilities {
			b.adapter.Set(device.Name, capability.Name, nil)
		}
	}
}

func (b *bridge) receive(from paho.Client, message paho.Message) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if from != b.client {
		return
	}
	for _, read := range b.readers[message.Topic()] {
		read(message.Payload())
	}
}

func (b *bridge) act(ctx context.Context, deviceName, capabilityName string, value *adapterv1.Value) error {
	b.mu.Lock()
	client := b.client
	b.mu.Unlock()
	if client == nil || !client.IsConnectionOpen() {
		return brokerAway
	}
	for _, device := range b.spec.Devices {
		for _, capability := range device.Capabilities {
			if device.Name == deviceName && capability.Name == capabilityName {
				// A retained command would be obeyed again each time that the device connects.
				const retained = false
				return await(ctx, client.Publish(capability.Command.Topic, atMostOnce, retained, encode(capability, value)))
			}
		}
	}
	return adapterkit.Refusal("it has no such control")
}
